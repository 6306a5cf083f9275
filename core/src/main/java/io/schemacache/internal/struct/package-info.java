/**
 * From a row's cells to its {@code Struct}: Debezium's generator, planned by an adapter's rules.
 */
package io.schemacache.internal.struct;
