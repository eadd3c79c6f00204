package dev.lru.switching;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.env.Environment;

/** Gathers all that stands in the way of leaving another provider, so that one start-up says what to write. */
public final class SwitchingReport {

    static final String REGION_FACTORY = "spring.jpa.properties.hibernate.cache.region.factory_class";

    /** Finds the settings that replace one piece of configuration. */
    interface Reader {

        Reader NONE = into -> {
            throw new IOException("There is no reader for this");
        };

        void read(Replacement into) throws IOException;
    }

    private final Environment environment;
    private final Choices choices;
    private final Set<Provider> providers = EnumSet.noneOf(Provider.class);
    private final List<String> problems = new ArrayList<>();
    private final List<String> toRemove = new ArrayList<>();
    private final Set<String> switches = new LinkedHashSet<>();
    private final Replacement replacement = new Replacement();
    private boolean mayHaveBeenShared;

    SwitchingReport(Environment environment, Choices choices) {
        this.choices = choices;
        this.environment = environment;
    }

    /** Tries a reader without reporting anything. */
    static Replacement read(Reader reader) {
        Replacement found = new Replacement();
        read(reader, found, "it");
        return found;
    }

    /** Whether Hibernate is asked for a second-level cache. */
    public static boolean hibernateCaches(Environment environment) {
        return environment.containsProperty(REGION_FACTORY)
                || Boolean.parseBoolean(
                        environment.getProperty("spring.jpa.properties.hibernate.cache.use_second_level_cache"));
    }

    static String indented(Collection<String> lines) {
        return lines.stream().map(line -> "    " + line).collect(Collectors.joining("\n", "\n\n", ""));
    }

    /** A bean, property or file that the application can remove. */
    void ignored(Provider provider, String what, Reader reader) {
        add(provider, what + " configures " + provider.title + ", and would be ignored");
        toRemove.add(what);
        read(reader, replacement, what);
        if (provider == Provider.JCACHE && hibernateCaches(environment) && !choices.hibernate()) {
            switches.add("lru.hibernate.enabled=true");
        }
    }

    /** A provider that may stay for other work, so the application must say that it means to leave it. */
    void replaced(Provider provider, String title, Reader reader) {
        add(provider, "Boot would have cached in " + title + ", whose own configuration would be ignored");
        switches.add("lru.enabled=true");
        read(reader, replacement, title);
        mayHaveBeenShared = true;
    }

    void wasShared(Provider provider) {
        if (!choices.link()) {
            add(
                    provider,
                    "the instances of the application could share their caches through " + provider.title
                            + ". Now each has its own, and would not hear of the others' evicts");
        }
    }

    void stopIfNeeded(BiFunction<String, String, RuntimeException> failure) {
        if (!problems.isEmpty()) {
            throw failure.apply(
                    "The LRU starter has replaced another cache provider, but:" + indented(problems),
                    String.join("\n\n", steps()));
        }
    }

    private List<String> steps() {
        List<String> steps = new ArrayList<>();
        // JCache has only the caches that were made by name. Other providers make more, which defaults would reach.
        if (providers.equals(Set.of(Provider.JCACHE))) {
            replacement.makeDefaultsOfWhatAllShare();
        }
        List<String> lines = new ArrayList<>(switches);
        lines.addAll(replacement.lines());
        if (!lines.isEmpty()) {
            steps.add("Add to application.properties:" + indented(lines));
        }
        if (!replacement.lines().isEmpty()) {
            steps.add(sourceOfTheFigures());
        }
        if (mayHaveBeenShared && !choices.link()) {
            steps.add("If several instances run, have their evicts reach each other over Redis:"
                    + indented(List.of("lru.redis.enabled=true")));
            steps.add("To go on sharing values too, add these, with a secret from 'openssl rand -base64 32':"
                    + indented(List.of("lru.defaults.shared=true", "lru.redis.secret=${CACHE_SECRET}")));
            steps.add("If only one instance runs, or they need not agree:"
                    + indented(List.of("lru.redis.enabled=false")));
            steps.add("Either way, to go on giving each caller its own copy of a value:"
                    + indented(List.of("lru.defaults.copy=true")));
            steps.add("Both shared and copy need the dependency com.esotericsoftware:kryo, version 5.");
        }
        if (!replacement.leftOut().isEmpty()) {
            steps.add("No line could be written for " + String.join("; ", replacement.leftOut())
                    + ". Under lru.defaults or lru.caches.<name>, set capacity, max-weight, expire-after-write or"
                    + " expire-after-access. An LruCacheCustomizer bean can set a weigher, a lifetime for each entry"
                    + " or a removal listener.");
        }
        if (!toRemove.isEmpty()) {
            steps.add("Remove " + String.join(", and ", toRemove)
                    + ". To keep that for something else, such as another profile, set lru.enabled=true.");
        }
        steps.add("Or stay with the former provider: "
                + providers.stream()
                        .map(provider -> "spring.cache.type=" + provider.type())
                        .collect(Collectors.joining(" or ")));
        return steps;
    }

    private String sourceOfTheFigures() {
        String[] active = environment.getActiveProfiles();
        List<String> profiles = List.of(active.length > 0 ? active : environment.getDefaultProfiles());
        return "These figures are from the profile" + (profiles.size() == 1 ? " '" : "s '")
                + String.join("', '", profiles)
                + "'. If another profile has other figures, start with that profile too before you remove anything.";
    }

    private void add(Provider provider, String problem) {
        providers.add(provider);
        problems.add("- " + problem + ".");
        mayHaveBeenShared |= provider.isShared();
    }

    /** A reader runs the application's code, against a library of any version or none. */
    private static void read(Reader reader, Replacement into, String what) {
        try {
            reader.read(into);
        } catch (IOException | RuntimeException | LinkageError unreadable) {
            LogFactory.getLog(SwitchingReport.class).debug("Could not read " + what, unreadable);
            into.leaveOut("what " + what + " sets");
        }
    }
}
