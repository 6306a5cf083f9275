/** Turns a record into what the job asked for. This package has what all outputs share. */
package io.schemacache.internal.output;
