package dev.lru.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A value that a statement gives outright or by a parameter.
 *
 * @param parameter its number, or 0 for a literal
 * @param array whether the parameter holds several values
 */
record Operand(int parameter, Object literal, boolean array) {

    static final Operand UNKNOWN = new Operand(0, Parameters.UNKNOWN, false);

    private static final Set<String> EXACT_TYPES = Tokens.words("bigint int integer smallint int8 int4 int2 uuid");
    private static final int MOST_DIGITS = 18;

    /** {@link #UNKNOWN} for any expression but a plain value, or its cast to an integer or UUID. */
    static Operand of(Tokens text) {
        int size = text.size();
        if (size == 4 && text.at(1).is(":") && text.at(2).is(":") && text.at(3).isAny(EXACT_TYPES)) {
            return of(text.slice(0, 1));
        }
        if (size == 6
                && text.at(0).is("cast")
                && text.at(3).is("as")
                && text.at(4).isAny(EXACT_TYPES)) {
            return of(text.slice(2, 3));
        }
        Token token = size == 1 ? text.at(0) : Token.END;
        return switch (token.kind()) {
            case PARAMETER -> new Operand(Integer.parseInt(token.text()), Parameters.UNKNOWN, false);
            case STRING -> new Operand(0, token.text(), false);
            case NUMBER ->
                token.text().length() > MOST_DIGITS ? UNKNOWN : new Operand(0, Long.valueOf(token.text()), false);
            default -> token.is("null") ? new Operand(0, Parameters.NULL, false) : UNKNOWN;
        };
    }

    /** The fingerprints of the values that the column is compared with. Null if any of them is unknown. */
    static @Nullable List<Long> fingerprints(List<Operand> operands, KeyColumn column, Parameters parameters) {
        List<Long> fingerprints = new ArrayList<>(operands.size());
        for (Operand operand : operands) {
            Object given = operand.valueIn(parameters);
            for (Object value : operand.array ? Parameters.elementsOf(given) : new Object[] {given}) {
                Long fingerprint = column.fingerprint(value);
                if (fingerprint == null) {
                    return null;
                }
                fingerprints.add(fingerprint);
            }
        }
        return fingerprints;
    }

    Object valueIn(Parameters parameters) {
        return parameter == 0 ? literal : parameters.get(parameter);
    }
}
