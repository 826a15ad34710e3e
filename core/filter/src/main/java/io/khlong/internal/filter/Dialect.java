package io.khlong.internal.filter;

/** SNS's filter policies and Lambda's event patterns are one language, with different limits. */
enum Dialect {
    SNS(5),
    /** It also takes numbers of any size, and a prefix or suffix in any case. */
    TRIGGER(30);

    final int maxKeys;

    Dialect(int maxKeys) {
        this.maxKeys = maxKeys;
    }
}
