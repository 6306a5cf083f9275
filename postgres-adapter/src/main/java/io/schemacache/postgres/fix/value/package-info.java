/** Values that stock gives wrongly, or that the log lacks. */
package io.schemacache.postgres.fix.value;
