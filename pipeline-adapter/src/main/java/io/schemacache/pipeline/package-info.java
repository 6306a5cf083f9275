/**
 * The YAML sink types, and the way from them into the job's graph. A pipeline names a type, and no
 * program calls these classes.
 */
package io.schemacache.pipeline;
