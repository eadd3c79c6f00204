package dev.lru.intercept;

import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.core.load.Body;
import dev.lru.core.load.Futures;
import dev.lru.core.load.Pending;
import dev.lru.freshness.Call;
import dev.lru.freshness.LoadObserver;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.transaction.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * The publisher that one reactive call returns. As in Spring, the key was looked up and the method has run at the call.
 * Each subscription then is a load of its own, since only a subscriber knows its transaction, and who reads its result.
 */
final class ReactiveCall {

    /** A longer stream is not stored, and is no longer read once its subscriber has left. */
    static final int MOST_ELEMENTS = 1_000_000;

    private final Plan plan;
    private final Invocation call;

    /** Null for a suspending function, which Spring's proxy sees as returning a Mono or a Flux. */
    private @Nullable ReactiveAdapter adapter;

    private boolean many;

    ReactiveCall(Invocation call) {
        this.call = call;
        plan = call.plan;
        adapter = plan.adapter;
        many = plan.returnsMany;
    }

    Object just(@Nullable Object value) {
        return adapt(context -> publish(value));
    }

    Object hit(@Nullable Object value) {
        call.passOn();
        return checked((transaction, reader) -> {
            if (!plan.writes) {
                if (reader != null) {
                    call.passOnTo(reader);
                }
                return publish(value);
            }
            return new Subscription(transaction, reader).complete(value);
        });
    }

    Object after(Pending lookup) {
        return adapt(context -> Mono.fromFuture(lookup.toFuture())
                .thenMany(Flux.defer(() -> attempt(() -> call.drive(call.work(), call.work(), true)))));
    }

    /** @param result what the method returned */
    Object follow(Object result) {
        if (adapter == null && !KotlinDetector.isSuspendingFunction(plan.method)) {
            adapter = requireNonNull(ReactiveAdapterRegistry.getSharedInstance().getAdapter(result.getClass()));
            many = adapter.isMultiValue();
        }
        Publisher<Object> source = toPublisher(result);
        return checked((transaction, reader) -> new Subscription(transaction, reader).load(source));
    }

    /** Subscribes at once and with no subscriber's context, as Spring does for {@code sync = true}. */
    CompletableFuture<?> subscribeNow(Call running, @Nullable Object result) {
        long moment = Moments.now();
        Publisher<Object> source = toPublisher(result);
        Mono<?> whole = many
                ? Flux.from(source).collectList().doOnNext(all -> declineIfReadOnce(running, all))
                : Mono.from(source);
        return whole.doOnSuccess(value -> Reactive.doubtAfterQuietRollback(running, call.freshness, moment))
                .contextWrite(Context.of(Call.class, running))
                .toFuture();
    }

    private void declineIfReadOnce(Call loading, List<Object> elements) {
        for (Object element : elements) {
            if (!plan.isStorable(element)) {
                loading.decline();
                return;
            }
        }
    }

    /** The outcome of a {@code sync = true} call, for any number of subscribers. */
    Object share(CompletableFuture<?> result) {
        return adapt(context -> {
            Transaction transaction = Reactive.transactionOf(context, call.freshness);
            Call reader = context.getOrDefault(Call.class, null);
            if (reader != null) {
                call.awaitedBy(reader, result);
            }
            return Mono.fromFuture(Futures.map(result, Optional::ofNullable))
                    .doOnError(failure -> {
                        if (reader != null) {
                            call.passOnTo(reader);
                        }
                    })
                    .flatMapMany(found -> {
                        if (transaction != null && !call.isValidIn(transaction)) {
                            return again(transaction, reader);
                        }
                        if (reader != null) {
                            call.passOnTo(reader);
                        }
                        return publish(((Optional<?>) found).orElse(null));
                    });
        });
    }

    /** A transaction sees its own writes, so what the call found does not serve one that has written those keys. */
    private Object checked(BiFunction<@Nullable Transaction, @Nullable Call, Publisher<Object>> subscribe) {
        return adapt(context -> {
            Transaction transaction = Reactive.transactionOf(context, call.freshness);
            Call reader = context.getOrDefault(Call.class, null);
            return transaction == null || call.isValidIn(transaction)
                    ? subscribe.apply(transaction, reader)
                    : again(transaction, reader);
        });
    }

    private Publisher<Object> again(Transaction transaction, @Nullable Call reader) {
        return attempt(() -> call.continuedAt(call.restart(transaction, reader)).answerCaller());
    }

    Object adapt(Function<ContextView, Publisher<Object>> subscribe) {
        call.returned();
        return adapter == null ? defer(subscribe) : adapter.fromPublisher(defer(subscribe));
    }

    private Publisher<Object> defer(Function<ContextView, Publisher<Object>> subscribe) {
        return defer(many, subscribe);
    }

    static Publisher<Object> defer(boolean many, Function<ContextView, Publisher<Object>> subscribe) {
        return many
                ? Flux.deferContextual(subscribe)
                : Mono.deferContextual(context -> Mono.from(subscribe.apply(context)));
    }

    /** A Mono stays one, since taking the first element of a Flux would cancel it. */
    private Publisher<Object> within(LoadObserver.Span span, Publisher<Object> source) {
        Context inside = Context.of(LoadObserver.CONTEXT_KEY, span.observation());
        Runnable end = () -> span.end(null);
        return many
                ? Flux.from(source)
                        .doOnError(span::end)
                        .doOnTerminate(end)
                        .doOnCancel(end)
                        .contextWrite(inside)
                : Mono.from(source)
                        .doOnError(span::end)
                        .doOnTerminate(end)
                        .doOnCancel(end)
                        .contextWrite(inside);
    }

    private Publisher<Object> attempt(Body method) {
        try {
            return toPublisher(method.run());
        } catch (Throwable failure) {
            return Mono.error(failure);
        }
    }

    private Publisher<Object> publish(@Nullable Object value) {
        return publish(many, value);
    }

    static Publisher<Object> publish(boolean many, @Nullable Object value) {
        return many && value instanceof Iterable<?> elements ? Flux.fromIterable(elements) : Mono.justOrEmpty(value);
    }

    @SuppressWarnings("unchecked")
    Publisher<Object> toPublisher(@Nullable Object result) {
        if (result != null && adapter != null) {
            return adapter.toPublisher(result);
        }
        return result instanceof Publisher ? (Publisher<Object>) result : publish(result);
    }

    /** One subscriber's way through the call. It ends before the subscriber hears the outcome. */
    private final class Subscription {

        private final Invocation own;
        private final CallWork ownWork;
        private final long begunAt = plan.writes ? Moments.next() : Moments.now();
        private final AtomicBoolean ended = new AtomicBoolean();

        Subscription(@Nullable Transaction transaction, @Nullable Call reader) {
            own = call.continuedAt(call.subscription(transaction, reader));
            ownWork = own.work();
        }

        Publisher<Object> load(Publisher<Object> source) {
            return withOutcome(() -> {
                if (ownWork.isBypassed()) {
                    // As in Spring, the subscriber gets the method's own publisher. Its reader learns only the keys and
                    // tags.
                    own.complete(ownWork, null);
                    return source;
                }
                return goOn(ownWork.lookUp(true), source);
            });
        }

        private Publisher<Object> goOn(@Nullable Object found, Publisher<Object> source) {
            if (found instanceof Pending pending) {
                // A subscriber that leaves during a round trip to Redis holds a load already.
                AtomicBoolean waiting = new AtomicBoolean(true);
                return Mono.fromFuture(pending.toFuture())
                        .timeout(pending.longestWait(), Mono.empty())
                        .thenMany(Flux.defer(() -> waiting.getAndSet(false)
                                ? withOutcome(() -> goOn(ownWork.resume(false), source))
                                : Flux.empty()))
                        .doOnCancel(() -> {
                            if (waiting.getAndSet(false)) {
                                own.abandonLoads();
                            }
                        });
            }
            if (found != ABSENT) {
                return complete(found);
            }
            if (plan.writes) {
                Reactive.watch(own, call.freshness, begunAt);
            }
            return many ? collect(observed(source)) : single(observed(source));
        }

        private Publisher<Object> observed(Publisher<Object> source) {
            return defer(context -> {
                LoadObserver.Span span = own.observeLoad(context.getOrDefault(LoadObserver.CONTEXT_KEY, null));
                return span == null ? source : within(span, source);
            });
        }

        private Publisher<Object> single(Publisher<Object> source) {
            return Mono.from(source)
                    .contextWrite(Context.of(Call.class, own))
                    .singleOptional()
                    .doOnCancel(this::cancelled)
                    .materialize()
                    .flatMap(signal -> Mono.from(
                            signal.hasError()
                                    ? fail(requireNonNull(signal.getThrowable()), true)
                                    : complete(requireNonNull(signal.get()).orElse(null))));
        }

        /** As in Spring, the stream is read to its end even if its subscriber takes only a part. */
        private Publisher<Object> collect(Publisher<Object> source) {
            List<Object> elements = new ArrayList<>();
            boolean reorders = ownWork.changesResult();
            Flux<Object> collecting = Flux.from(source)
                    .contextWrite(Context.of(Call.class, own))
                    .doOnNext(element -> {
                        if (reorders || elements.size() < MOST_ELEMENTS) {
                            elements.add(reorders ? element : own.snapshotOf(element));
                        } else {
                            own.decline();
                            own.doubt();
                        }
                    })
                    .filter(element -> !reorders)
                    .doOnCancel(this::cancelled)
                    // Once some new elements are out, the old ones cannot follow them.
                    .onErrorResume(failure -> fail(failure, reorders || elements.isEmpty()))
                    .concatWith(Flux.defer(() -> ended.get()
                            ? Flux.empty()
                            : Flux.from(completeWith(elements)).take(reorders ? Long.MAX_VALUE : 0, false)));
            return Flux.deferContextual(context -> {
                Flux<Object> shared = collecting.contextWrite(context).publish().refCount(2);
                Disposable unused =
                        shared.take(MOST_ELEMENTS + 1).onErrorComplete().subscribe();
                return shared.doOnCancel(() -> {
                    if (!ended.get()) {
                        own.doubtReaders();
                    }
                });
            });
        }

        private Publisher<Object> completeWith(List<Object> elements) {
            declineIfReadOnce(own, elements);
            return complete(elements);
        }

        Publisher<Object> complete(@Nullable Object value) {
            if (!end()) {
                return publish(value);
            }
            return withOutcome(() -> {
                Reactive.doubtAfterQuietRollback(own, call.freshness, begunAt);
                return publish(own.complete(ownWork, value));
            });
        }

        private Publisher<Object> fail(Throwable failure, boolean mayStandIn) {
            if (!end()) {
                return Mono.error(failure);
            }
            if (!mayStandIn) {
                own.abandonLoads();
            }
            if (plan.writes) {
                Reactive.noteTransactions(own, call.freshness, begunAt);
            }
            return withOutcome(() -> {
                Object old = own.fail(ownWork, failure);
                return old == ABSENT ? Mono.error(failure) : publish(old);
            });
        }

        private void cancelled() {
            if (end()) {
                if (plan.writes) {
                    own.cancelled(Reactive.endOfTransactionsAfter(call.freshness, begunAt));
                }
                own.end();
            }
        }

        /** Returns false if the subscription has ended before. */
        private boolean end() {
            if (plan.writes) {
                Reactive.unwatch(call.freshness, begunAt);
            }
            return ended.compareAndSet(false, true);
        }

        @SuppressWarnings("unchecked")
        private Publisher<Object> withOutcome(Body step) {
            try {
                return (Publisher<Object>) requireNonNull(step.run());
            } catch (Throwable failure) {
                own.failed = true;
                own.end();
                return Mono.error(failure);
            }
        }
    }
}
