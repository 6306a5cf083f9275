/** Reads each table's schema once, where stock reads all tables for each. <b>Not API.</b> */
package io.schemacache.postgres.catalog;
