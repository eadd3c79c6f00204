package dev.lru.autoconfigure;

import java.util.EnumSet;
import java.util.List;

/** Every setting under {@code lru}, with the reader of its value. */
enum Setting {
    CAPACITY("capacity", "size", "max-size", "maximum-size", "max-entries", "limit"),
    MAX_WEIGHT("max-weight", "maximum-weight", "weight", "max-bytes", "max-memory"),
    EXPIRE_AFTER_WRITE("expire-after-write", "ttl", "time-to-live", "expiry", "expiration"),
    EXPIRE_AFTER_ACCESS("expire-after-access", "tti", "time-to-idle", "max-idle"),
    EXPIRE_NULLS_AFTER("expire-nulls-after", "null-ttl"),
    REFRESH_AFTER_WRITE("refresh-after-write", "refresh"),
    STALE_IF_ERROR("stale-if-error"),
    ENABLED("enabled"),
    AUDIT_ENABLED("audit.enabled"),
    REDIS_ENABLED("redis.enabled"),
    REDIS_MAX_STALENESS("redis.max-staleness"),
    REDIS_CHANNEL("redis.channel");

    /** Those that stand under {@code lru.defaults} and {@code lru.caches.<name>}. */
    static final List<Setting> OF_A_CACHE = List.copyOf(EnumSet.range(CAPACITY, STALE_IF_ERROR));

    /** Those that stand directly under {@code lru}. */
    static final List<Setting> OF_THE_STARTER = List.copyOf(EnumSet.complementOf(EnumSet.copyOf(OF_A_CACHE)));

    private final String key;

    @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
    private final List<String> namesElsewhere;

    Setting(String key, String... namesElsewhere) {
        this.key = key;
        this.namesElsewhere = List.of(namesElsewhere);
    }

    String key() {
        return key;
    }

    /** What other caches call it. These are not accepted, but lead to the right suggestion. */
    List<String> namesElsewhere() {
        return namesElsewhere;
    }

    /** Returns the value in this setting's type, or stops start-up. */
    Object read(SettingValue value) {
        return switch (this) {
            case CAPACITY -> value.asCapacity();
            case MAX_WEIGHT -> value.asBytes();
            case EXPIRE_AFTER_WRITE, EXPIRE_AFTER_ACCESS, EXPIRE_NULLS_AFTER, REFRESH_AFTER_WRITE, STALE_IF_ERROR ->
                value.asDuration();
            case ENABLED, AUDIT_ENABLED, REDIS_ENABLED -> value.asFlag();
            case REDIS_MAX_STALENESS -> value.asPositiveDuration();
            case REDIS_CHANNEL -> value.text();
        };
    }

    /** A cache can drop an inherited bound or lifetime by writing {@code none}. */
    boolean isSwitchedOffBy(SettingValue value) {
        return OF_A_CACHE.contains(this) && value.text().equalsIgnoreCase("none");
    }
}
