package dev.lru.intercept.expression;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * Writes and compiles seeded services with cache annotations. {@code Service0} implements {@code Api0}, and so on.
 * Each method counts its calls, and by that count returns a value, a null or an empty one, or throws.
 */
final class GeneratedServices {

    static final int SERVICES = 12;
    static final int METHODS = 12;

    private static final String PARAMETERS = "Long id, int page, String name, Samples.Item item, Samples.Color color,"
            + " List<String> tags, Map<String, String> filters, Pageable pageable, Object any";

    /** The parameters of a method, and seeded arguments for them. */
    enum Signature {
        NONE("", random -> new Object[0]),
        ONE("Object any", random -> new Object[] {Samples.anything(random)}),
        TWO("Long id, int page", random -> Arrays.copyOf(Samples.arguments(random), 2)),
        ARRAY("Object[] rest", random -> new Object[] {Samples.varargs(random)}),
        VARARGS("Object... rest", random -> new Object[] {Samples.varargs(random)}),
        ALL(PARAMETERS + ", Object... rest", Samples::argumentsWithVarargs);

        private final String source;
        private final Function<Random, Object[]> arguments;

        Signature(String source, Function<Random, Object[]> arguments) {
            this.source = source;
            this.arguments = arguments;
        }

        Object[] arguments(Random random) {
            return arguments.apply(random);
        }
    }

    /** One generated method. {@code source} is its annotations, for messages. */
    record Operation(int service, String name, Signature signature, String source) {}

    private final Random random;
    private final Expressions expressions;
    private final List<Operation> operations = new ArrayList<>();

    GeneratedServices(Random random) {
        this.random = random;
        expressions = new Expressions(random);
    }

    List<Operation> operations() {
        return operations;
    }

    URLClassLoader compile(Path folder) throws IOException {
        StringBuilder source = new StringBuilder("""
                package generated;
                import dev.lru.intercept.expression.Samples;
                import java.util.*;
                import java.util.concurrent.CompletableFuture;
                import org.springframework.cache.annotation.*;
                import org.springframework.data.domain.Pageable;
                public class Services {
                static String value(int call) {
                    if (call % 11 == 0) throw new IllegalStateException("call " + call);
                    return call % 7 == 0 ? null : call % 5 == 0 ? "" : "value " + call;
                }
                """);
        for (int service = 0; service < SERVICES; service++) {
            source.append(service(service));
        }
        Path file = Files.writeString(folder.resolve("Services.java"), source.append('}'));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        if (ToolProvider.getSystemJavaCompiler()
                        .run(null, null, errors, "-parameters", "-proc:none", file.toString(), "-d", folder.toString())
                != 0) {
            throw new IllegalStateException(errors.toString());
        }
        return new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader());
    }

    /** The annotations stand on the class's methods, on the interface's, or on the class, with or without a config. */
    private String service(int service) {
        boolean onInterface = service % 3 == 1;
        boolean onClass = service % 3 == 2;
        boolean configured = service % 2 == 0;
        String config = configured ? "@CacheConfig(cacheNames = \"shared%d\") ".formatted(service) : "";
        String classLevel =
                onClass ? "@Cacheable(cacheNames = \"class%d\", key = \"{methodName, #p0}\") ".formatted(service) : "";
        StringBuilder api = new StringBuilder();
        StringBuilder implementation = new StringBuilder();
        for (int i = 0; i < METHODS; i++) {
            String name = "method" + i;
            Signature signature = random.nextInt(3) == 0 ? Samples.pick(random, Signature.values()) : Signature.ALL;
            String cache = configured && i % 2 == 0 ? "" : "cacheNames = \"cache%d-%d\"".formatted(service, i / 2);
            String annotations = onClass && i % 4 == 0 ? "" : annotations(cache, signature);
            operations.add(new Operation(service, name, signature, classLevel + annotations));
            String[] result = Samples.pick(
                    random,
                    new String[] {"String", "%s"},
                    new String[] {"String", "%s"},
                    new String[] {"Optional<String>", "Optional.ofNullable(%s)"},
                    new String[] {"CompletableFuture<String>", "CompletableFuture.completedFuture(%s)"});
            String head = "%s %s(%s)".formatted(result[0], name, signature.source);
            api.append("%s %s;%n".formatted(onInterface ? annotations : "", head));
            implementation.append("%s public %s { return %s; }%n"
                    .formatted(
                            onInterface ? "" : annotations,
                            head,
                            result[1].formatted("value(calls.incrementAndGet())")));
        }
        return """
                %2$s public interface Api%1$d { %3$s }
                %4$s public static class Service%1$d implements Api%1$d {
                    private final java.util.concurrent.atomic.AtomicInteger calls;
                    public Service%1$d(java.util.concurrent.atomic.AtomicInteger calls) { this.calls = calls; }
                    %5$s
                }
                """.formatted(
                service, onInterface ? config : "", api, (onInterface ? "" : config) + classLevel, implementation);
    }

    private String annotations(String cache, Signature signature) {
        return switch (random.nextInt(16)) {
            case 0 -> annotation("CachePut", cache, signature, unless());
            case 1 ->
                annotation(
                        "CacheEvict",
                        cache,
                        signature,
                        Samples.pick(random, "", "beforeInvocation = true", "allEntries = true"));
            case 2 ->
                "@Caching(cacheable = {%s, %s})"
                        .formatted(
                                annotation("Cacheable", cache, signature, unless()),
                                annotation("Cacheable", "cacheNames = \"second\"", signature, ""));
            case 3 ->
                "@Caching(cacheable = %s, %s = %s)"
                        .formatted(
                                annotation("Cacheable", cache, signature, ""),
                                signature == Signature.ALL ? "put" : "evict",
                                annotation(
                                        signature == Signature.ALL ? "CachePut" : "CacheEvict",
                                        "cacheNames = \"second\"",
                                        signature,
                                        ""));
            case 4 -> annotation("Cacheable", "cacheNames = {\"first\", \"second\"}", signature, unless());
            case 5, 6 -> annotation("Cacheable", cache, signature, "sync = true");
            default -> annotation("Cacheable", cache, signature, unless());
        };
    }

    private String annotation(String type, String cache, Signature signature, String more) {
        boolean hasExpressions = signature == Signature.ALL;
        String key = switch (random.nextInt(20)) {
            case 0 -> "key = \"@keys.apply(#p0)\"";
            case 1 -> "keyGenerator = \"byMethodName\"";
            case 2, 3 -> "";
            default -> hasExpressions ? "key = \"" + expressions.key() + "\"" : "";
        };
        String condition =
                hasExpressions && random.nextInt(4) == 0 ? "condition = \"" + expressions.condition() + "\"" : "";
        return Stream.of(cache, key, condition, more)
                .filter(attribute -> !attribute.isEmpty())
                .collect(Collectors.joining(", ", "@" + type + "(", ")"));
    }

    private String unless() {
        return random.nextInt(3) > 0
                ? ""
                : "unless = \"%s\""
                        .formatted(Samples.pick(
                                random,
                                "#result == null",
                                "#result.isEmpty()",
                                "#result?.length() > 8",
                                "#result?.empty",
                                "'yes'",
                                expressions.condition()));
    }
}
