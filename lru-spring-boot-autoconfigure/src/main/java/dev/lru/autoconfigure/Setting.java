package dev.lru.autoconfigure;

import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;

/** Every setting under {@code lru}, with the reader of its value. */
enum Setting {
    CAPACITY("capacity", SettingValue::asCapacity, "size", "max-size", "maximum-size", "max-entries", "limit"),
    MAX_WEIGHT("max-weight", SettingValue::asBytes, "maximum-weight", "weight", "max-bytes", "max-memory"),
    EXPIRE_AFTER_WRITE("expire-after-write", SettingValue::asDuration, "ttl", "time-to-live", "expiry", "expiration"),
    EXPIRE_AFTER_ACCESS("expire-after-access", SettingValue::asDuration, "tti", "time-to-idle", "max-idle"),
    EXPIRE_NULLS_AFTER("expire-nulls-after", SettingValue::asDuration, "null-ttl"),
    REFRESH_AFTER_WRITE("refresh-after-write", SettingValue::asDuration, "refresh"),
    STALE_IF_ERROR("stale-if-error", SettingValue::asDuration),
    ENABLED("enabled", SettingValue::asFlag),
    AUDIT_ENABLED("audit.enabled", SettingValue::asFlag),
    REDIS_ENABLED("redis.enabled", SettingValue::asFlag),
    REDIS_MAX_STALENESS("redis.max-staleness", SettingValue::asPositiveDuration),
    REDIS_CHANNEL("redis.channel", SettingValue::text);

    /** Those that stand under {@code lru.defaults} and {@code lru.caches.<name>}. */
    static final List<Setting> OF_A_CACHE = List.copyOf(EnumSet.range(CAPACITY, STALE_IF_ERROR));

    /** Those that stand directly under {@code lru}. */
    static final List<Setting> OF_THE_STARTER = List.copyOf(EnumSet.complementOf(EnumSet.copyOf(OF_A_CACHE)));

    private final String key;

    @SuppressWarnings("ImmutableEnumChecker") // A method reference.
    private final Function<SettingValue, Object> reader;

    @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
    private final List<String> namesElsewhere;

    Setting(String key, Function<SettingValue, Object> reader, String... namesElsewhere) {
        this.key = key;
        this.reader = reader;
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
        return reader.apply(value);
    }

    /** A cache can drop an inherited bound or lifetime by writing {@code none}. */
    boolean isSwitchedOffBy(SettingValue value) {
        return OF_A_CACHE.contains(this) && value.text().equalsIgnoreCase("none");
    }
}
