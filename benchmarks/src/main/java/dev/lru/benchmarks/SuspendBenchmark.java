package dev.lru.benchmarks;

import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.Dispatchers;
import org.openjdk.jmh.annotations.Benchmark;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.Assert;

/** Calls to a Kotlin suspending function. To Spring, that is any method whose last parameter is a continuation. */
public class SuspendBenchmark extends AnnotatedCalls {

    private final Continuation<String> continuation = new Unconfined();
    private Suspending bean;

    @Override
    Application application(Workload workload) {
        return super.application(workload).with(Suspending.class);
    }

    @Override
    void lookUpBeans(ConfigurableApplicationContext context) {
        bean = context.getBean(Suspending.class);
    }

    @Benchmark
    public Object suspend(Caller caller) {
        Object result = bean.find(caller.id(), continuation);
        Assert.state(Catalogue.VALUE.equals(result), "The call did not return its value at once");
        return result;
    }

    public static class Suspending {
        /** What Kotlin compiles {@code suspend fun find(id: Long?): String} to. */
        @Cacheable("suspend")
        public Object find(Long id, Continuation<? super String> continuation) {
            return Catalogue.load();
        }
    }

    /** Keeps the coroutine on the calling thread, so that no call suspends. */
    private static final class Unconfined implements Continuation<String> {

        @Override
        public CoroutineContext getContext() {
            return Dispatchers.getUnconfined();
        }

        @Override
        public void resumeWith(Object result) {}
    }
}
