/**
 * The engine. <b>Not API:</b> types in and below this package are public only so that the adapters
 * can reach them, and change without notice.
 */
package io.schemacache.internal;
