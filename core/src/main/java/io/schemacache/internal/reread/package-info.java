/** Reads some tables of a restored pipeline again, while its log waits. */
package io.schemacache.internal.reread;
