package dev.lru.audit;

import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * One mistake.
 *
 * @param place the class and method, or the setting
 * @param subject what the id names. It has no parameter list, whose commas would split {@code lru.audit.ignore}.
 * @param certain whether it is certain to give wrong results, and so stops start-up
 */
record Finding(Kind kind, String place, String subject, String problem, String fix, boolean certain) {

    /** Users write these names in their settings, so they never change. */
    enum Kind {
        CACHE_NAME,
        COLLISION,
        EACH_KEY,
        EXPRESSION,
        KEY_EQUALITY,
        KEY_MISMATCH,
        LAZY_ENTITY,
        LIFETIME,
        NOTHING_STORED,
        OTHER_PROVIDER,
        PAGING,
        READ_ONCE,
        SELF_CALL,
        TAG,
        UNREACHABLE,
        UNUSED_SETTINGS;

        String id() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        Finding at(CachedMethod cached, String problem, String fix, boolean certain) {
            String subject =
                    cached.bean().type().getName() + "." + cached.method().getName();
            return new Finding(this, cached.place(), subject, problem, fix, certain);
        }

        Finding warningAt(CachedMethod cached, String problem, String fix) {
            return at(cached, problem, fix, false);
        }
    }

    String id() {
        return kind.id() + ":" + subject;
    }

    boolean isIgnoredBy(Collection<String> ids) {
        return canBeIgnored() && (ids.contains(id()) || ids.contains(kind.id()));
    }

    /** An application that ignored {@code other-provider} would serve stale values. */
    private boolean canBeIgnored() {
        return kind != Kind.OTHER_PROVIDER;
    }

    /** Lays out findings one under another, without repeats. */
    static String list(Collection<Finding> findings) {
        return findings.stream().map(Finding::text).distinct().sorted().collect(Collectors.joining());
    }

    private String text() {
        String text = "%n  - %s: %s%n    Fix: %s".formatted(place, problem, fix);
        return canBeIgnored() ? "%s%n    If it is intended, add to lru.audit.ignore: %s".formatted(text, id()) : text;
    }
}
