/** Stock's faults with XA transactions. */
package io.schemacache.mysql.fix.xa;
