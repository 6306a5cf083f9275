package io.schemacache.pipeline.json;

/** Which characters a JSON library escapes, beyond those that JSON demands. */
public enum Escapes {
  /** Jackson, when it writes a string. */
  NO_MORE,
  /** Jackson, when it writes UTF-8. */
  SURROGATES,
  /** Fastjson. */
  CONTROLS;

  boolean covers(char next) {
    if (next < 0x7F) {
      return next < ' ' || next == '"' || next == '\\';
    }
    return this == SURROGATES
        ? Character.isSurrogate(next)
        : this == CONTROLS && (next < 0xA0 || next == 0x2028 || next == 0x2029);
  }
}
