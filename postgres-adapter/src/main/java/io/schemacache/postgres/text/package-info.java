/** Reads the texts in which Postgres gives its values. <b>Not API.</b> */
package io.schemacache.postgres.text;
