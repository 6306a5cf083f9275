/** The operators between the source and the sink: the transform's two, and the schema operator. */
package io.schemacache.pipeline.transform;
