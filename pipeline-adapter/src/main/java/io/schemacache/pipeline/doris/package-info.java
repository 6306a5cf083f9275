/** The rows of Doris's stream loads. */
package io.schemacache.pipeline.doris;
