/** The YAML source {@code type: postgres-cached}. */
package io.schemacache.postgres;
