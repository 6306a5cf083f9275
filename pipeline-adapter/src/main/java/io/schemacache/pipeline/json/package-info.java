/** A binary row to the JSON that a sink sends, by plan. */
package io.schemacache.pipeline.json;
