package dev.lru.sql;

import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Types;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/** The values that are bound to a prepared statement, as far as they can be keys. */
final class Parameters {

    static final Object UNKNOWN = new Object();
    static final Object NULL = new Object();

    private static final Set<String> PLAIN_SETTERS =
            Tokens.words("setLong setInt setShort setByte setBigDecimal setString setObject setBytes setArray");
    private static final int MOST = 1 << 16;
    private static final Object[] NONE = {};

    private @Nullable Object[] values = NONE;

    static Parameters of(Object only) {
        Parameters parameters = new Parameters();
        parameters.values = new Object[] {only};
        return parameters;
    }

    Parameters copy() {
        Parameters copy = new Parameters();
        copy.values = values.clone();
        return copy;
    }

    /** Hears of a setter that the driver has accepted. */
    void set(String setter, int number, @Nullable Object[] arguments) {
        if (number < 1 || number > MOST) {
            return;
        }
        if (number > values.length) {
            values = Arrays.copyOf(values, Math.max(8, 2 * number));
        }
        Object value = arguments[1];
        if (value == null || setter.equals("setNull")) {
            value = NULL;
        } else if (!PLAIN_SETTERS.contains(setter) || (arguments.length > 2 && isConverted(arguments[2]))) {
            value = UNKNOWN;
        } else if (value instanceof byte[] bytes) {
            value = bytes.length == 2 * Long.BYTES ? bytes.clone() : UNKNOWN;
        } else if (value.getClass().isArray()) {
            value = ObjectUtils.toObjectArray(value).clone();
        }
        values[number - 1] = value;
    }

    /** A driver may cut or round a value to fit such a type. */
    private static boolean isConverted(@Nullable Object targetType) {
        Object code = targetType instanceof SQLType type ? type.getVendorTypeNumber() : targetType;
        return !(code instanceof Integer type)
                || switch (type) {
                    case Types.BIGINT, Types.INTEGER, Types.OTHER, Types.VARCHAR, Types.BINARY, Types.ARRAY -> false;
                    default -> true;
                };
    }

    Object get(int number) {
        return number > values.length ? UNKNOWN : requireNonNullElse(values[number - 1], UNKNOWN);
    }

    static @Nullable Object[] elementsOf(Object value) {
        try {
            Object array = value instanceof java.sql.Array sqlArray ? sqlArray.getArray() : value;
            return array instanceof Object[] elements ? elements : new Object[] {UNKNOWN};
        } catch (SQLException unreadable) {
            return new Object[] {UNKNOWN};
        }
    }
}
