package dev.lru.sql;

import dev.lru.freshness.ledger.Labels;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column by whose values reads and writes are told apart. Text is never one, as a collation makes different texts
 * equal.
 *
 * @param computed whether any write of the row may change it
 * @param filled whether the database may replace a null or 0 that is written to it
 */
record KeyColumn(String name, Type type, boolean computed, boolean filled) {

    enum Type {
        INTEGER,
        UUID,
        SIXTEEN_BYTES
    }

    /** MySQL may compare a text and a number as doubles, which are exact for fifteen digits. */
    private static final Pattern INTEGER_TEXT = Pattern.compile("-?[0-9]{1,15}");

    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** Null for any other type. */
    static @Nullable Type typeOf(String sqlType) {
        return switch (sqlType) {
            case "int2", "int4", "int8", "tinyint", "smallint", "mediumint", "int", "integer", "bigint" -> Type.INTEGER;
            case "uuid" -> Type.UUID;
            case "binary(16)" -> Type.SIXTEEN_BYTES;
            default -> null;
        };
    }

    /** The same for all values that the database takes for equal. Null if that cannot be promised. */
    @Nullable
    Long fingerprint(@Nullable Object value) {
        return switch (type) {
            case INTEGER -> integer(value);
            case UUID ->
                uuid(value instanceof String text && UUID_TEXT.matcher(text).matches() ? UUID.fromString(text) : value);
            case SIXTEEN_BYTES ->
                value instanceof byte[] bytes && bytes.length == 2 * Long.BYTES
                        ? uuid(new UUID(
                                ByteBuffer.wrap(bytes).getLong(),
                                ByteBuffer.wrap(bytes).getLong(Long.BYTES)))
                        : null;
        };
    }

    private static @Nullable Long uuid(@Nullable Object value) {
        return value instanceof UUID id
                ? Long.valueOf(Labels.hash(id.getMostSignificantBits()) + id.getLeastSignificantBits())
                : null;
    }

    private static @Nullable Long integer(@Nullable Object value) {
        if (value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return ((Number) value).longValue();
        } else if (value instanceof BigInteger number) {
            return number.longValue();
        } else if (value instanceof BigDecimal number && number.scale() == 0) {
            return number.longValue();
        }
        return value instanceof String text && INTEGER_TEXT.matcher(text).matches() ? Long.valueOf(text) : null;
    }
}
