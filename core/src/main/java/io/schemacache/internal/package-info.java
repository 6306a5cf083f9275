/**
 * Row plans and the binary row encoder. <b>Not API:</b> types here are public only so that the
 * adapter can reach them, and change without notice.
 */
package io.schemacache.internal;
