package dev.lru.autoconfigure;

import java.math.BigDecimal;

/**
 * A setting that is written with a percent sign.
 *
 * @param share from 0 to 1
 */
public record Percentage(double share) {

    /** Reads {@code 12.5%}. Boot's binder finds this method by its name. */
    public static Percentage valueOf(String text) {
        return new Percentage(
                new BigDecimal(text.replace("%", "")).movePointLeft(2).doubleValue());
    }
}
