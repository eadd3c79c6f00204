package dev.lru.autoconfigure;

import static dev.lru.autoconfigure.SettingName.uniform;

import dev.lru.autoconfigure.SettingName.Reading;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A name under {@code lru} that is no setting, and the setting that was probably meant. */
final class Misspelling {

    private static final int SLIP = 2;
    private static final int FARTHEST_SUGGESTED = 4;

    // As in LRU_CACHE_MAX_CAPACITY, which does not speak of a cache called "max".
    private static final Set<String> QUALIFIERS = Set.of("max", "maximum", "min", "initial", "default", "total");

    private record Guess(SettingName name, int distance, boolean isSameWord) {}

    private final WrittenSetting written;
    private final List<Guess> guesses = new ArrayList<>();

    Misspelling(WrittenSetting written) {
        this.written = written;
        List<Reading> readings = new ArrayList<>(SettingName.readings(written.path()));
        if (!written.isVariable()) {
            // The group may have been left out altogether.
            readings.add(new Reading("defaults", "defaults", null, written.path(), Setting.OF_A_CACHE));
            SettingName.readings("caches." + written.path()).stream()
                    .filter(reading -> reading.cache() != null)
                    .forEach(reading -> guess(reading, SLIP + 1));
        }
        readings.forEach(reading -> guess(reading, 0));
        guesses.sort(Comparator.comparingInt(Guess::distance));
    }

    /** Environment variables are shared with other software, so only those that are clearly ours count. */
    boolean isMeantForUs() {
        String group = uniform(written.path().split("\\.", -1)[0]);
        return !written.isVariable()
                || group.equals("defaults")
                || group.equals("caches")
                || guesses.stream().anyMatch(Misspelling::isSlip);
    }

    LruSettingsException report() {
        return new LruSettingsException(written.value().nameAndOrigin() + " is not a setting.", fix());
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
        return "Remove it, or use one of these: under lru.defaults and lru.caches.<name>, " + keys(Setting.OF_A_CACHE)
                + "; under lru, " + keys(Setting.OF_THE_STARTER) + ".";
    }

    private void guess(Reading reading, int penalty) {
        int groupDistance = penalty + distance(reading.writtenGroup(), reading.group());
        for (Setting setting : reading.settings()) {
            SettingName name = new SettingName(setting, reading.cache());
            guesses.add(new Guess(name, groupDistance + distance(reading.spelling(), setting.key()), true));
            if (setting.namesElsewhere().stream().anyMatch(other -> distance(reading.spelling(), other) == 0)) {
                // "max.size" is a better match than "size", which would leave "max" in the cache's name.
                int vagueness = reading.spelling().contains(".") ? 0 : 1;
                guesses.add(new Guess(name, groupDistance + vagueness, false));
            }
        }
    }

    private static boolean isSlip(Guess guess) {
        String cache = guess.name().cache();
        return guess.isSameWord() && guess.distance() <= SLIP && (cache == null || !QUALIFIERS.contains(cache));
    }

    private static String keys(List<Setting> settings) {
        return settings.stream().map(Setting::key).collect(Collectors.joining(", "));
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
