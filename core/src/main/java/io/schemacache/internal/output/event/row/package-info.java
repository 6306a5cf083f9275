/** From a Connect struct to a binary row: the planner, the encoder and the self-check. */
package io.schemacache.internal.output.event.row;
