package dev.lru.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.BiFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.cache.CacheManager;

@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
class KotlinResultTest {

    @Autowired
    private QuoteResultCalls calls;

    @Autowired
    private CacheManager caches;

    enum ResultFunction {
        PLAIN(QuoteResultCalls::find),
        SYNC(QuoteResultCalls::findOnce),
        BOXED(QuoteResultCalls::findBoxed),
        MONO(QuoteResultCalls::findMono);

        private final BiFunction<QuoteResultCalls, String, String> call;

        ResultFunction(BiFunction<QuoteResultCalls, String, String> call) {
            this.call = call;
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFailureIsReturnedButOnlyASuccessIsCached(ResultFunction function) {
        caches.getCache("quotes").clear();

        assertThat(function.call.apply(calls, null)).isEqualTo("failed");
        assertThat(function.call.apply(calls, "first")).isEqualTo("first");
        assertThat(function.call.apply(calls, "second")).isEqualTo("first");
    }
}
