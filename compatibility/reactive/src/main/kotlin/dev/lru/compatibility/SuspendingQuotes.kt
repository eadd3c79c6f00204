package dev.lru.compatibility

import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.reactor.awaitSingleOrNull
import kotlinx.coroutines.reactor.mono
import org.springframework.cache.annotation.Cacheable
import org.springframework.stereotype.Service
import reactor.core.publisher.Mono

@Service
open class SuspendingQuotes {

    @Cacheable("quotes", key = "#id")
    open suspend fun find(id: Int, load: Mono<String>): String? = load.awaitSingleOrNull()

    @Cacheable("quotes", key = "#id", sync = true)
    open suspend fun findOnce(id: Int, load: Mono<String>): String? = load.awaitSingleOrNull()

    /** The continuation is one more argument, which must stay out of the default key. */
    @Cacheable("quotes")
    open suspend fun withDefaultKey(id: Int): Any = Any()
}

/** Lets Java call the suspending functions through their proxy. */
@Service
class Coroutines(private val quotes: SuspendingQuotes) {

    fun find(id: Int, load: Mono<String>) = mono(Dispatchers.Unconfined) { quotes.find(id, load) }

    fun findOnce(id: Int, load: Mono<String>) = mono(Dispatchers.Unconfined) { quotes.findOnce(id, load) }

    fun withDefaultKey(id: Int) = mono(Dispatchers.Unconfined) { quotes.withDefaultKey(id) }
}
