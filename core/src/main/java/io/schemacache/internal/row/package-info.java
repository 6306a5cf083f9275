/** Flink's binary row and JSON text: how each kind of slot is read and written. */
package io.schemacache.internal.row;
