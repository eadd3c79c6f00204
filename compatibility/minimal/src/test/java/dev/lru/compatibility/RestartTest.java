package dev.lru.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.OverridingClassLoader;

class RestartTest {

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** As a servlet container deploys: the starter is loaded with the application. */
    @Test
    void aRedeployLeavesNothingBehind() throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        Set<Thread> before = Thread.getAllStackTraces().keySet();

        WeakReference<ClassLoader> loader =
                runIn(new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()));
        // JDK 17 keeps the last record, whoever's, whose generated methods it linked. Let that be this one.
        record Last(String text) {}
        assertThat(new Last(""))
                .isEqualTo(new Last(""))
                .hasSameHashCodeAs(new Last(""))
                .hasToString("Last[text=]");

        assertCollected(loader);
        await().atMost(PATIENCE)
                .pollInSameThread()
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .filteredOn(thread -> !before.contains(thread))
                        .noneMatch(thread -> thread.getName().startsWith("lru")));
    }

    /** As Boot's DevTools restart: the starter stays loaded, and only the application's classes go. */
    @Test
    void restartsLeaveNoClassOfTheApplicationBehind() throws Exception {
        // Boot itself keeps the first loader, in its shared converter, and the latest, in its logging system.
        runIn(applicationLoader());
        WeakReference<ClassLoader> middle = runIn(applicationLoader());
        runIn(applicationLoader());

        assertCollected(middle);
    }

    private static ClassLoader applicationLoader() {
        return new OverridingClassLoader(RestartTest.class.getClassLoader()) {
            @Override
            protected boolean isEligibleForOverriding(String name) {
                return name.startsWith(RestartTest.class.getPackageName());
            }
        };
    }

    private static WeakReference<ClassLoader> runIn(ClassLoader loader) throws Exception {
        Runnable life = (Runnable)
                loader.loadClass(Life.class.getName()).getConstructor().newInstance();
        FutureTask<Void> task = new FutureTask<>(life, null);
        Thread thread = new Thread(task);
        thread.setContextClassLoader(loader);
        thread.start();
        task.get();
        return new WeakReference<>(loader);
    }

    private static void assertCollected(WeakReference<ClassLoader> loader) {
        await("the class loader to be collected").atMost(PATIENCE).until(() -> {
            System.gc();
            return loader.refersTo(null);
        });
    }

    /** Starts the application, caches values that expire, and closes it. */
    public static final class Life implements Runnable {

        @Override
        public void run() {
            try (ConfigurableApplicationContext context = SpringApplication.run(
                    MinimalApplication.class,
                    "--spring.main.register-shutdown-hook=false",
                    "--logging.register-shutdown-hook=false")) {
                Titles titles = context.getBean(Titles.class);
                for (int id : List.of(1, 2, 1, 3)) {
                    titles.find(id, () -> "title");
                    titles.findOnce(id, () -> "title");
                }
            }
        }
    }
}
