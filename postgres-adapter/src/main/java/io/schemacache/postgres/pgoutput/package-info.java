/**
 * Plans for the thread that reads a slot through {@code pgoutput}: reading tuples, and building
 * their structs. <b>Not API.</b> The rest of the library works without it.
 */
package io.schemacache.postgres.pgoutput;
