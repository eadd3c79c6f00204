package dev.lru.autoconfigure;

import static dev.lru.autoconfigure.SettingName.uniform;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A name under {@code lru} that is no setting, and the setting that was probably meant. */
final class Misspelling {

    private static final int SLIP = 2;
    private static final int FARTHEST_SUGGESTED = 4;

    // As in LRU_CACHE_MAX_CAPACITY, which does not speak of a cache called "max".
    private static final Set<String> QUALIFIERS = Set.of("max", "maximum", "min", "initial", "default", "total");

    /** What other caches call a setting. These are not accepted, but lead to the right suggestion. */
    private static final Map<String, List<String>> NAMES_ELSEWHERE = Map.of(
            "capacity", List.of("size", "max-size", "maximum-size", "max-entries", "limit"),
            "max-weight", List.of("maximum-weight", "weight", "max-bytes", "max-memory"),
            "expire-after-write", List.of("ttl", "time-to-live", "expiry", "expiration"),
            "expire-after-access", List.of("tti", "time-to-idle", "max-idle"),
            "expire-nulls-after", List.of("null-ttl"),
            "refresh-after-write", List.of("refresh"));

    private record Guess(SettingName name, int distance, String word) {}

    private final WrittenSetting written;
    private final List<Guess> guesses = new ArrayList<>();

    Misspelling(WrittenSetting written) {
        this.written = written;
        guess(written.path(), 0);
        if (!written.isVariable()) {
            // The group may have been left out altogether.
            guess("defaults." + written.path(), 0);
            guess("caches." + written.path(), SLIP + 1);
        }
        // "max-size" is a better match than "size", which would leave "max" in the cache's name.
        guesses.sort(Comparator.comparingInt(Guess::distance)
                .thenComparingInt(guess -> -guess.word().length()));
    }

    /** Environment variables are shared with other software, so only variables that are clearly ours count. */
    void reportIfMeantForUs() {
        if (!written.isVariable()
                || written.path().matches("(defaults|caches)\\b.*")
                || guesses.stream().anyMatch(Misspelling::isSlip)) {
            throw new LruSettingsException(written.value().nameAndOrigin() + " is not a setting.", fix());
        }
    }

    private String fix() {
        if (written.value().text().matches("[^=]*\\.[\\w-]+\\s*=.*")) {
            return "In a .properties file, a colon or a space ends the name. Put a backslash before it, as in"
                    + " lru.caches[a.b\\:c].capacity.";
        }
        Guess best = guesses.get(0);
        if (best.distance() <= FARTHEST_SUGGESTED) {
            String name = best.name().toString();
            return "Did you mean " + (written.isVariable() ? WrittenSetting.variable(name) : name) + "?";
        }
        return "Remove it, or use one of these: under lru.defaults and lru.caches.<name>, "
                + String.join(", ", SettingName.OF_A_CACHE.keySet()) + "; under lru, "
                + String.join(", ", SettingName.OF_THE_STARTER.keySet()) + ".";
    }

    private void guess(String path, int penalty) {
        for (SettingName name : SettingName.candidates(path)) {
            guesses.add(new Guess(name, penalty + distance(path, name.path()), name.key()));
            String group =
                    name.path().substring(0, name.path().length() - name.key().length());
            NAMES_ELSEWHERE.getOrDefault(name.key(), List.of()).stream()
                    .filter(word -> uniform(path).endsWith(uniform(word)))
                    .forEach(word -> guesses.add(new Guess(name, penalty + distance(path, group + word), word)));
        }
    }

    private static boolean isSlip(Guess guess) {
        SettingName name = guess.name();
        return guess.word().equals(name.key())
                && guess.distance() <= SLIP
                && !QUALIFIERS.contains(String.valueOf(name.cache()));
    }

    /** The number of letters to add, drop or change. Spring's own such function is private. */
    static int distance(String written, String meant) {
        String from = uniform(written);
        String to = uniform(meant);
        int[] row = new int[to.length() + 1];
        Arrays.setAll(row, column -> column);
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int changed = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(changed, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
