package dev.lru.autoconfigure;

import static dev.lru.autoconfigure.Starter.RUNNER;
import static dev.lru.autoconfigure.Starter.lru;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.Lru;
import dev.lru.core.RemovalCause;
import dev.lru.core.RemovalListener;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.CacheManager;
import org.springframework.context.annotation.Bean;

@ExtendWith(OutputCaptureExtension.class)
class RemovalListenerBeanTest {

    private final Heard heard = new Heard(new ArrayList<>());
    private final ApplicationContextRunner runner = RUNNER.withBean(Heard.class, () -> heard);

    record Heard(List<String> events) {}

    static class Lambdas {
        @Bean
        RemovalListener<Object, Object> everything(Heard heard) {
            return (key, value, cause) -> heard.events().add("any " + key);
        }

        @Bean
        RemovalListener<String, Number> numbers(Heard heard) {
            return (key, value, cause) -> heard.events().add("number " + value.intValue() + " " + cause);
        }
    }

    record Texts(Heard heard, CacheManager needsTheManager) implements RemovalListener<Object, String> {
        @Override
        public void onRemoval(Object key, String value, RemovalCause cause) {
            heard.events().add("text " + value);
        }
    }

    static class WarmUp {
        WarmUp(CacheManager manager, Heard heard) {
            List.of("first", "second", "third")
                    .forEach(text -> manager.getCache("warm").put(1, text));
            heard.events().add("warm");
        }
    }

    static class NeedsWarmUp {
        @Bean
        RemovalListener<Object, Object> late(WarmUp warmUp, Heard heard) {
            return (key, value, cause) -> heard.events().add("late " + value);
        }
    }

    @Test
    void eachBeanHearsTheRemovalsThatFitItsTypes(CapturedOutput output) {
        runner.withUserConfiguration(Lambdas.class, Texts.class).run(context -> {
            Lru<Object, Object> lru = lru(context, "mixed");
            lru.put("a", 1L);
            lru.put(2, "two");
            lru.put(3, 3);
            lru.put("d", null);
            List.of("a", 2, 3, "d").forEach(lru::remove);

            assertThat(heard.events())
                    .containsExactlyInAnyOrder("any a", "number 1 EXPLICIT", "any 2", "text two", "any 3", "any d");
            assertThat(output).doesNotContain("Exception");
        });
    }

    @Test
    void hearsRemovalsDuringStartUpAtOnce() {
        runner.withUserConfiguration(WarmUp.class, Texts.class)
                .run(context -> assertThat(heard.events()).containsExactly("text first", "text second", "warm"));
    }

    @Test
    void removalsWaitForAListenerThatCannotBeMadeYet() {
        runner.withUserConfiguration(WarmUp.class, NeedsWarmUp.class)
                .run(context -> assertThat(heard.events()).containsExactly("warm", "late first", "late second"));
    }
}
