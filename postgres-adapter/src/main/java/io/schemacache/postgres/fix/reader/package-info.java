/** The ways into the stream and its decoders, which the fixes share. */
package io.schemacache.postgres.fix.reader;
