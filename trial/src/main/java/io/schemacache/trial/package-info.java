/** The trial command. Its flags, output and exit codes are its interface; these classes are not. */
package io.schemacache.trial;
