/**
 * A transform's expressions. Stock parses them and supplies the functions, and its operators are
 * mended here.
 */
package io.schemacache.pipeline.expression;
