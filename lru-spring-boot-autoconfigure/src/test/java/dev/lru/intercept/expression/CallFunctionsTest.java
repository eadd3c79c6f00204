package dev.lru.intercept.expression;

import static dev.lru.intercept.expression.CallFunction.UNSURE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lru.intercept.expression.Samples.Color;
import dev.lru.intercept.expression.Samples.Item;
import java.lang.ref.WeakReference;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.Property;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

class CallFunctionsTest {

    private static final long SEED = Long.getLong("test.seed", 20);
    private static final int EXPRESSIONS = Integer.getInteger("lru.expressions", 400);

    static class Service {
        public String getTenant() {
            return "north";
        }

        void find(
                Long id,
                int page,
                String name,
                Item item,
                Color color,
                List<String> tags,
                Map<String, String> filters,
                Pageable pageable,
                Object any,
                Object... rest) {}

        void two(Object left, Object right) {}

        void one(Object only) {}

        void none() {}

        void numbers(int... numbers) {}

        void confusing(String p1, String a0, String result) {}
    }

    public record Foreign(String name) {
        public Foreign() {
            this("foreign");
        }
    }

    private final Service service = new Service();
    private final SpringKeys spring = new SpringKeys();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#id",
                "#p0",
                "#a1",
                "#root.args[0]",
                "#root.methodName",
                "methodName",
                "'all'",
                "#root.target.tenant",
                "targetClass.name",
                "#item.id",
                "#item.label",
                "#item?.address?.city",
                "#pageable.pageNumber + '-' + #pageable.pageSize + '-' + #pageable.sort",
                "#name.toLowerCase()",
                "#name.concat('-').concat(#id)",
                "#id.toString()",
                "T(String).valueOf(#page)",
                "T(java.util.Objects).hash(#id, #name)",
                "T(String).format('%d:%s', #id, #name)",
                "'user:' + #id + ':' + #color + #any",
                "'tags:' + #tags + #item.editions",
                "{#id, #name}",
                "{#root.methodName, {#id}}",
                "#tags[0]",
                "#filters['a']",
                "#filters['absent']",
                "#name ?: 'none'",
                "#page > 0 ? #id : -#id",
                "#page * 10 + 1",
                "#id > 0 and !(#name.length() >= 32 or #item.old)",
                "#color.name() == 'RED'",
                "#result == null",
                "#result.isEmpty()",
                "#result?.size() < 2",
                "#rest",
                "#rest[1]",
                "new org.springframework.cache.interceptor.SimpleKey(#id, #name)"
            })
    void answersWhatPeopleWrite(String expression) {
        Object[] args = {
            1L,
            2,
            "Ada",
            new Samples.Novel(4),
            Color.GREEN,
            List.of("x", "y"),
            Map.of("a", "b"),
            PageRequest.of(1, 5),
            new UUID(3, 4),
            new Object[] {"r", 2}
        };
        List<String> result = List.of("found");

        assertThat(compile(expression, "find").apply(service, args, result))
                .isEqualTo(springs(expression, "find").apply(args, result));
    }

    @Test
    void generatedExpressionsAgreeWithSpring() {
        Random random = new Random(SEED);
        Expressions expressions = new Expressions(random);
        Tally tally = new Tally();
        for (int i = 0; i < EXPRESSIONS; i++) {
            String expression = i % 3 == 0 ? expressions.condition() : expressions.key();
            tally.compare(
                    expression,
                    "find",
                    Stream.generate(() -> Samples.argumentsWithVarargs(random))
                            .limit(12)
                            .toList());
        }
        assertThat(tally.answeredShare()).as("seed %d", SEED).isGreaterThan(0.9);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#left + #right", "#left + #right + 'x'", "#left - #right", "#left * #right", "#left / #right",
                        "#left % #right",
                "#left == #right", "#left != #right", "#left < #right", "#left >= #right", "#left[#right]",
                        "#left ?: #right",
                "#left.equals(#right)", "#left instanceof #right"
            })
    void operatorsAgreeWithSpringOnMixedTypes(String expression) {
        Random random = new Random(SEED);
        Tally tally = new Tally();
        // One function links only so many shapes, so each left operand gets its own.
        for (Object left : Samples.everything()) {
            tally.compare(
                    expression,
                    "two",
                    Samples.everything().stream()
                            .filter(right ->
                                    Boolean.getBoolean("lru.exhaustive") || right == left || random.nextInt(8) == 0)
                            .map(right -> new Object[] {left, right})
                            .toList());
        }
        assertThat(tally.answered).isPositive();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'' + #only",
                "'' + {#only}",
                "'' + #root.args[0]",
                "#only?.empty",
                "#only.length",
                "#only.name",
                "#only.class",
                "#only?.toString()",
                "-#only",
                "!#only",
                "#only ? 1 : 2",
                "T(String).valueOf(#only)",
                "T(java.util.Arrays).asList(#only)",
                "T(java.util.Objects).hash(#only)",
                "'a'.concat(#only)",
                "T(String).join(',', #only)",
                "T(java.util.Optional).ofNullable(#only)",
                "T(java.util.Arrays).toString(#only)"
            })
    void membersAndConversionsAgreeWithSpringOnEveryType(String expression) {
        Tally tally = new Tally();
        tally.compare(
                expression,
                "one",
                Samples.everything().stream().map(only -> new Object[] {only}).toList());
        assertThat(tally.answered).isPositive();
    }

    @Test
    void defaultKeysEqualSprings() {
        Random random = new Random(SEED);
        assertDefaultKey("none");
        for (Object value : Samples.everything()) {
            assertDefaultKey("one", value);
            assertDefaultKey("two", value, Samples.anything(random));
            assertDefaultKey("find", Samples.argumentsWithVarargs(random));
        }
        for (int[] numbers : new int[][] {null, {}, {1}, {1, 2}}) {
            assertDefaultKey("numbers", (Object) numbers);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"#p0", "#p1", "#a0", "#a1", "#p2", "#p3"})
    void parametersNamedLikePositionsMeanWhatTheyMeanToSpring(String expression) {
        Object[] args = {"first", "second", "third"};

        assertThat(compile(expression, "confusing").apply(service, args, null))
                .isEqualTo(springs(expression, "confusing").apply(args, null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@keys.of(#only)",
                "#only.![id]",
                "#only.?[old]",
                "#only = 1",
                "#only++",
                "#root",
                "#root.caches[0].name",
                "T(no.Such).of()",
                "#only +",
                "new int[] {1}",
                "#function(1)",
                "only"
            })
    void leavesOtherExpressionsToSpring(String expression) {
        assertThat(compile(expression, "one")).isNull();
    }

    @Test
    void leavesResultToSpringWhereItIsUnavailableOrAmbiguous() {
        assertThat(CallFunctions.compile("#result", method("one"), method("one"), Service.class, false, name -> null))
                .isNull();
        assertThat(compile("#result", "confusing")).isNull();
    }

    @Test
    void leavesHugeExpressionsAndKeysToSpring() {
        assertThat(compile("#only" + " + #only".repeat(300), "one")).isNull();
        CallFunction doubled = compile("#only + #only", "one");
        assertThat(doubled.apply(service, new Object[] {"x".repeat(50_000)}, null))
                .isEqualTo("x".repeat(100_000));
        assertThat(doubled.apply(service, new Object[] {"x".repeat(50_001)}, null))
                .isSameAs(UNSURE);
    }

    @Test
    void aFailingCallDoesNotSpoilTheNext() {
        CallFunction initial = compile("#only.substring(0, 1)", "one");

        assertThat(initial.apply(service, new Object[] {""}, null)).isSameAs(UNSURE);
        assertThat(initial.apply(service, new Object[] {null}, null)).isSameAs(UNSURE);
        assertThat(initial.apply(service, new Object[] {"Ada"}, null)).isEqualTo("A");
    }

    @Test
    void aDroppedFunctionKeepsNoClassLoaderAlive() throws Exception {
        WeakReference<ClassLoader> loader = useAClassOfAnotherLoader();

        await().atMost(Duration.ofSeconds(60)).until(() -> {
            System.gc();
            return loader.get() == null;
        });
    }

    private WeakReference<ClassLoader> useAClassOfAnotherLoader() throws Exception {
        URL classes = Foreign.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
            Constructor<?> constructor =
                    loader.loadClass(Foreign.class.getName()).getConstructor();
            Object[] args = {constructor.newInstance()};
            assertThat(compile("#only.name + #only.name().length() + (#only == #only)", "one")
                            .apply(service, args, null))
                    .isEqualTo("foreign7true");
            // Spring's own caches hold classes softly.
            ResolvableType.clearCache();
            ReflectionUtils.clearCache();
            clear(ClassUtils.class, "publiclyAccessibleMethodCache");
            clear(Property.class, "annotationCache");
            return new WeakReference<>(loader);
        }
    }

    private static void clear(Class<?> owner, String cache) {
        if (ReflectionUtils.findField(owner, cache) != null) {
            ((Map<?, ?>) ReflectionTestUtils.getField(owner, cache)).clear();
        }
    }

    private void assertDefaultKey(String name, Object... args) {
        assertThat(CallFunctions.defaultKey(method(name)).apply(service, args, null))
                .isEqualTo(springs("", name).apply(args, null));
    }

    private static CallFunction compile(String expression, String name) {
        return CallFunctions.compile(expression, method(name), method(name), Service.class, true, bean -> null);
    }

    private BiFunction<Object[], Object, Object> springs(String expression, String name) {
        return spring.keys(expression, service, method(name));
    }

    private static Method method(String name) {
        return ReflectionUtils.findMethod(Service.class, name, (Class<?>[]) null);
    }

    /** Demands Spring's value from every call that is answered, and counts those among the calls that have a value. */
    private final class Tally {
        private int answered;
        private int evaluable;

        void compare(String expression, String name, List<Object[]> calls) {
            CallFunction ours = compile(expression, name);
            BiFunction<Object[], Object, Object> springs = springs(expression, name);
            for (Object[] args : calls) {
                Object actual = ours == null ? UNSURE : ours.apply(service, args, null);
                Object expected;
                try {
                    expected = springs.apply(args, null);
                    evaluable++;
                } catch (RuntimeException e) {
                    expected = e;
                }
                if (actual != UNSURE) {
                    answered++;
                    assertThat(Values.comparable(actual))
                            .as(() -> "%s on %s, seed %d".formatted(expression, Arrays.deepToString(args), SEED))
                            .isEqualTo(Values.comparable(expected));
                }
            }
        }

        double answeredShare() {
            return (double) answered / evaluable;
        }
    }
}
