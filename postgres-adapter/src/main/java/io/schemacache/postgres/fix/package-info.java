/** One class for each fault of the stock Postgres source. <b>Not API.</b> */
package io.schemacache.postgres.fix;
