package dev.lru.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.autoconfigure.LruAuditAutoConfiguration;
import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.cache.LruCacheManager;
import dev.lru.cache.internal.ManagerAttachment;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mockito;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class CacheAuditTest extends AuditTestBase {

    @Test
    void keysThatCannotWorkStopStartUp() {
        assertThat(failureOf(runner.withBean(Mistakes.BrokenKeys.class)))
                .contains(
                        "BrokenKeys.whole(long): key = \"#idd\" names no parameter, so #idd is always null.",
                        "Fix: Use one of #id.",
                        "BrokenKeys.concatenated(long, int): key = \"#id + ':' + #pge\" names no parameter",
                        "BrokenKeys.dereferenced(long): key = \"#id + #user.name\" names no parameter",
                        "BrokenKeys.tooEarly(long): key = \"#result.id\" is evaluated before the method runs",
                        "BrokenKeys.malformed(long): key = \"user:#id\" is not a valid expression",
                        "BrokenKeys.evict(long): key = \"#key\" names no parameter");
    }

    @Test
    void missingParameterNamesStopStartUp(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(folder.resolve("Users.java"), """
                public class Users {
                    @org.springframework.cache.annotation.Cacheable(cacheNames = "users", key = "'user:' + #id")
                    public String find(long id) { return ""; }
                }
                """);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();

        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            assertThat(failureOf(runner.withClassLoader(loader).withBean(loader.loadClass("Users"))))
                    .contains("Users.find(long)", "Compile it with -parameters");
        }
    }

    @Test
    void methodsWithOneKeyAndDifferentTypesStopStartUp() {
        assertThat(failureOf(runner.withBean(Mistakes.OneKey.class)))
                .contains(
                        "OneKey.names(): its default key collides with that of",
                        "OneKey.sizes() in the cache \"lists\"",
                        "key = \"#root.methodName\"");
    }

    @Test
    void aFailureIsReportedWithoutAStackTrace() {
        SpringApplication application = new SpringApplication(Failing.class);
        application.setWebApplicationType(WebApplicationType.NONE);

        assertThatThrownBy(application::run).isInstanceOf(CacheAuditException.class);
        assertThat(output)
                .contains("APPLICATION FAILED TO START", "OneKey.names()", "lru.audit.enabled=false")
                .doesNotContain("\tat ");
    }

    @ImportAutoConfiguration({LruAutoConfiguration.class, LruAuditAutoConfiguration.class})
    @Import(Mistakes.OneKey.class)
    static class Failing {}

    @Test
    void canBeSwitchedOff() {
        assertSilent(runner.withBean(Mistakes.BrokenKeys.class).withPropertyValues("lru.audit.enabled=false"));
    }

    @Test
    void doubtfulExpressionsAreWarnings() {
        assertThat(warningOf(runner.withBean(Mistakes.DoubtfulExpressions.class).withBean(Mistakes.OnTheClass.class)))
                .contains(
                        "fallback(long): key = \"#tenant ?: #id\" names no parameter",
                        "surplus(long): key = \"#id + ':' + #tenant\" names no parameter",
                        "neverCached(long): condition = \"#result != null\" is evaluated before the method runs",
                        "use unless",
                        "guarded(long): condition = \"#key != null\" names no parameter",
                        "unless = \"#reslt == null\" names no parameter",
                        "OnTheClass.other(String): key = \"#id\" names no parameter");
    }

    @Test
    void keysWithoutEqualityAreWarnings() {
        assertThat(warningOf(runner.withBean(Mistakes.IdentityKeys.class)))
                .contains(
                        "byDefault(Query): the default key holds a " + Mistakes.Query.class.getName(),
                        "inAList(List): the default key holds a",
                        "inARecord(Search): the default key holds a",
                        "byPath(Search): key = \"{#search.page, #search.query}\" holds a",
                        "array(long[]): key = \"#ids\" holds a long[]");
    }

    @Test
    void methodsThatNoProxyReachesAreWarnings() {
        assertThat(warningOf(runner.withBean(Mistakes.Unreachable.class)))
                .contains(
                        "hidden(long)", "it is private", "shared(long)", "it is static", "sealed(long)", "it is final")
                .doesNotContain("#idd", "extra(long)", "get()");
    }

    @Test
    void anInterfaceProxyReachesFinalMethodsButOnlyThoseOfItsInterfaces() {
        assertThat(warningOf(runner.withBean(Mistakes.Unreachable.class)
                        .withPropertyValues("spring.aop.proxy-target-class=false")))
                .contains("extra(long)", "only the methods of its interfaces")
                .doesNotContain("get()");
    }

    @Test
    void collisionsOnEqualArgumentsAreWarnings() {
        assertThat(warningOf(runner.withBean(Mistakes.Colliding.class)))
                .contains(
                        "byEmail(String): its default key collides",
                        "byName(String)",
                        "order(Long): its default key collides",
                        "user(long)",
                        "{#root.methodName, #p0}");
    }

    @Test
    void settingsForAnUnknownCacheAreAWarning() {
        assertThat(warningOf(runner.withBean(CorrectCode.Books.class)
                        .withPropertyValues(
                                "lru.caches.boks.capacity=5",
                                "lru.caches[old.name].capacity=5",
                                "lru.caches.books.capacity=5")))
                .contains(
                        "lru.caches.boks: no cache annotation",
                        "Did you mean \"books\"?",
                        "lru.caches[old.name]: no cache annotation")
                .doesNotContain("lru.caches.books");
    }

    @Test
    void aPatternThatReachesNoCacheIsAWarning() {
        assertThat(warningOf(runner.withBean(CorrectCode.Books.class)
                        .withPropertyValues("lru.caches[boks*].capacity=5", "lru.caches[book*].capacity=5")))
                .contains("lru.caches[boks*]: no cache annotation")
                .doesNotContain("book*");
    }

    @Test
    void whereCodeHoldsTheManagerOnlyNearMissesAreReported() {
        assertThat(warningOf(runner.withBean(CorrectCode.Books.class)
                        .withBean(CorrectCode.Programmatic.class)
                        .withPropertyValues("lru.caches.boks.capacity=5", "lru.caches.later.capacity=5")))
                .contains("lru.caches.boks")
                .doesNotContain("later");
    }

    @Test
    void settingsFromEnvironmentVariablesFindTheirCache() {
        assertSilent(runner.withBean(CorrectCode.Books.class)
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource(
                                "test-systemEnvironment", Map.of("LRU_CACHES_BOOKBYTITLE_CAPACITY", "5")))));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void correctCodeGetsNoOutput(boolean lazy) {
        assertSilent(runner.withUserConfiguration(CorrectCode.class)
                .withPropertyValues("lru.caches.vets.capacity=5")
                .withInitializer(context -> {
                    if (lazy) {
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor());
                    }
                }));
    }

    @Test
    void aRepositoryInterfaceIsAuditedButNeverStopsStartUp() {
        assertThat(warningOf(runner.withUserConfiguration(Mistakes.Repositories.class)))
                .contains("Owners.findByName(String): key = \"#lastName\" names no parameter");
    }

    @Test
    void lazyBeansAreAuditedWithoutBeingCreated() {
        runner.withBean(
                        "lazy",
                        Mistakes.Colliding.class,
                        Mistakes.Colliding::new,
                        definition -> definition.setLazyInit(true))
                .run(context -> assertThat(context.getBeanFactory().containsSingleton("lazy"))
                        .isFalse());

        assertThat(output).contains("byEmail(String)");
    }

    @Test
    void aMockHasNoCachingButItsCachesCountAsUsed() {
        assertSilent(runner.withPropertyValues("lru.caches.lists.capacity=5")
                .withBean("mock", Mistakes.OneKey.class)
                .withInitializer(context -> context.addBeanFactoryPostProcessor(
                        beans -> beans.registerSingleton("mock", Mockito.mock(Mistakes.OneKey.class)))));
    }

    @Test
    void cachesOfAnotherManagerAreLeftAlone() {
        assertSilent(runner.withBean(LruCacheManager.class, LruCacheManager::new)
                .withBean(
                        "other",
                        CacheManager.class,
                        ConcurrentMapCacheManager::new,
                        definition -> definition.setPrimary(true))
                .withBean(Mistakes.IdentityKeys.class)
                .withBean(CorrectCode.Elsewhere.class));
    }

    @Test
    void theApplicationsKeyGeneratorIsTrusted() {
        assertSilent(runner.withBean(Mistakes.OneKey.class)
                .withBean(CachingConfigurer.class, () -> new CachingConfigurer() {
                    @Override
                    public KeyGenerator keyGenerator() {
                        return (target, method, args) -> method.getName();
                    }
                }));
    }

    @Test
    void aKeyThatIsNoExpressionStopsStartUp() {
        assertThat(failureOf(runner.withBean(Mistakes.BareNames.class)))
                .contains(
                        "whole(long): key = \"id\" reads a property \"id\"",
                        "Write a parameter as #id, or fixed text as 'id'",
                        "prefixed(long): key = \"user + #id\" reads a property \"user\"");
    }

    @Test
    void aBadKeyStopsStartUpOnlyIfItsConditionCanBeExpectedToHold() {
        assertThat(failureOf(runner.withBean(Mistakes.Conditional.class)))
                .contains("byArgument(long)")
                .doesNotContain("bySwitch");
        assertThat(output).contains("bySwitch(long): key = \"#idd\"");
    }

    @Test
    void oneFindingIsSilencedByTheIdThatItPrints() {
        ApplicationContextRunner application =
                runner.withBean(Mistakes.OneKey.class).withBean(Mistakes.Colliding.class);
        String id = "collision:" + Mistakes.OneKey.class.getName() + ".names";
        assertThat(failureOf(application)).endsWith("lru.audit.ignore: " + id);

        assertThat(warningOf(application.withPropertyValues("lru.audit.ignore=self-call, " + id)))
                .contains("byEmail(String)")
                .doesNotContain("names()");
        assertSilent(application.withPropertyValues("lru.audit.ignore=collision"));
    }

    @Test
    void anOperationWithoutACacheStopsStartUp() {
        assertThat(failureOf(runner.withBean(Mistakes.Roles.class)))
                .contains(
                        "Roles.find(long): it names no cache",
                        "from the class that declares the method, Nameless. Override the method in Roles");
        assertThat(failureOf(runner.withBean(Mistakes.Nameless.class))).contains("@CacheConfig on Nameless");
        assertThat(failureOf(
                        runner.withBean(CorrectCode.Roles.class).withPropertyValues("spring.cache.cache-names=role")))
                .contains("fixed and lack \"roles\"");
    }

    @Test
    void theAdviceForAnInheritedOperationWithoutACacheWorks() {
        runner.withBean(CorrectCode.Roles.class).run(context -> {
            CorrectCode.Roles roles = context.getBean(CorrectCode.Roles.class);
            assertThat(roles.find(1)).isSameAs(roles.find(1));
        });
    }

    @Test
    void resultsThatCanBeReadOnlyOnceAreWarnings() {
        assertThat(warningOf(runner.withBean(Mistakes.ReadOnce.class)))
                .contains(
                        "stream(): its result, a Stream, can be read only once",
                        "numbers(): its result, a IntStream",
                        "iterator(): its result, a Iterator",
                        "bytes(): its result, a InputStream",
                        "later(): its result, a Reader",
                        "task(): its result, a FutureTask, does not say when it is done");
    }

    @Test
    void entitiesWithLazyAssociationsAreWarnings() {
        assertThat(warningOf(runner.withBean(Mistakes.LazyEntities.class)))
                .contains("one(long): what it caches holds the lazy association Shelf.labels")
                .contains("page(): what it caches", "inARecord(): what it caches", "association Loan.getShelf()")
                .contains("behindAnEagerOne(): what it caches holds the lazy association Shelf.labels");
    }

    @Test
    void aCacheThatExistsAtTheEndOfStartUpCountsAsUsed() {
        assertSilent(runner.withPropertyValues("lru.caches[com.example.Book].capacity=5")
                .withBean(ManagerAttachment.class, () -> manager -> manager.getCache("com.example.Book")));
    }
}
