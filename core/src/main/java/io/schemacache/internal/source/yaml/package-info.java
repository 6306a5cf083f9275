/** The way in from a YAML pipeline: the source types and their options. */
package io.schemacache.internal.source.yaml;
