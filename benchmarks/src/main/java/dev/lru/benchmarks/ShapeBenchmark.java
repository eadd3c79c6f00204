package dev.lru.benchmarks;

import java.util.Set;
import org.openjdk.jmh.annotations.Benchmark;
import org.springframework.aop.support.AopUtils;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.Assert;

/** Calls to the methods of {@link Shapes} and {@link ShapeBeans}. */
public class ShapeBenchmark extends AnnotatedCalls {

    static final Set<String> ASYNCHRONOUS = Set.of("mono", "flux");

    private Shapes shapes;
    private ShapeBeans.Finder finder;
    private ShapeBeans.Books books;
    private ShapeBeans.Guarded guarded;
    private TransactionTemplate transaction;

    @Override
    Application application(Workload workload) {
        return super.application(workload).with(ShapeBeans.class);
    }

    @Override
    void lookUpBeans(ConfigurableApplicationContext context) {
        shapes = context.getBean(Shapes.class);
        finder = context.getBean(ShapeBeans.Finder.class);
        books = context.getBean(ShapeBeans.Books.class);
        guarded = context.getBean(ShapeBeans.Guarded.class);
        transaction = new TransactionTemplate(context.getBean(ShapeBeans.FreeTransactions.class));

        Assert.state(AopUtils.isJdkDynamicProxy(finder), "The finder has no interface proxy");
        guarded.behindAdvice(0L);
        ShapeBeans.advised = false;
        guarded.behindAdvice(0L);
        Assert.state(ShapeBeans.advised, "The advice did not run on a hit");
        transaction.execute(status -> shapes.find(0L));
        Catalogue.takeLoaded();
        shapes.find(0L);
        Assert.state(!Catalogue.takeLoaded(), "What a transaction loaded was not stored");
    }

    @Override
    Set<String> asynchronous() {
        return ASYNCHRONOUS;
    }

    @Benchmark
    public Object twoCaches(Caller caller) {
        return shapes.twoCaches(caller.id());
    }

    @Benchmark
    public Object object(Caller caller) {
        return shapes.object(caller.id());
    }

    @Benchmark
    public Object generic(Caller caller) {
        return shapes.generic(caller.id(), String.class);
    }

    @Benchmark
    public Object caching(Caller caller) {
        Catalogue.Request request = caller.request();
        return shapes.caching(request.id(), request.title());
    }

    @Benchmark
    public Object keyGenerator(Caller caller) {
        return shapes.keyGenerator(caller.id());
    }

    @Benchmark
    public Object beanReference(Caller caller) {
        return shapes.beanReference(caller.request());
    }

    @Benchmark
    public Object cacheResolver(Caller caller) {
        return shapes.cacheResolver(caller.id());
    }

    @Benchmark
    public Object mono(Caller caller) {
        return shapes.mono(caller.id()).block();
    }

    @Benchmark
    public Object flux(Caller caller) {
        return shapes.flux(caller.id()).blockLast();
    }

    @Benchmark
    public Object repository(Caller caller) {
        return books.findTitle(caller.id());
    }

    @Benchmark
    public Object interfaceProxy(Caller caller) {
        return finder.find(caller.id());
    }

    @Benchmark
    public Object behindAdvice(Caller caller) {
        return guarded.behindAdvice(caller.id());
    }

    /** Each miss has a transaction of its own. */
    @Benchmark
    public Object inTransaction(Caller caller) {
        return transaction.execute(status -> shapes.find(caller.unseenId++));
    }

    /** Loads the key first, outside the transaction, so that there is an entry to evict. */
    @Benchmark
    public void evictInTransaction(Caller caller) {
        Long id = caller.id();
        shapes.find(id);
        transaction.executeWithoutResult(status -> shapes.evict(id));
    }
}
