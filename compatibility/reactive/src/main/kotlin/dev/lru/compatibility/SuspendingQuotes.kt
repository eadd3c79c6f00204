package dev.lru.compatibility

import dev.lru.annotation.CacheTags
import dev.lru.annotation.EachKey
import dev.lru.annotation.EvictTags
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.delay
import kotlinx.coroutines.reactor.awaitSingleOrNull
import kotlinx.coroutines.reactor.mono
import kotlinx.coroutines.withContext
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

    @Cacheable("quotes", key = "#ids")
    @CacheTags("'quote:' + #ids")
    open suspend fun findAll(@EachKey ids: List<Int>, text: String): Map<Int, String> = ids.associateWith { text }

    @EvictTags("'quote:' + #id")
    open suspend fun edit(id: Int) = delay(1)

    @Cacheable("digests", key = "#name")
    open suspend fun digest(name: String, body: suspend () -> String): String = body()
}

/** Lets Java call the suspending functions through their proxy. */
@Service
class Coroutines(private val quotes: SuspendingQuotes) {

    fun find(id: Int, load: Mono<String>) = mono(Dispatchers.Unconfined) { quotes.find(id, load) }

    fun findOnce(id: Int, load: Mono<String>) = mono(Dispatchers.Unconfined) { quotes.findOnce(id, load) }

    fun withDefaultKey(id: Int) = mono(Dispatchers.Unconfined) { quotes.withDefaultKey(id) }

    fun edit(id: Int) = mono(Dispatchers.Unconfined) { quotes.edit(id) }

    /** Reads the quotes on another thread than its own. */
    fun digest(ids: List<Int>, text: String) = mono(Dispatchers.Unconfined) {
        quotes.digest(ids.toString()) { withContext(Dispatchers.Default) { quotes.findAll(ids, text).toString() } }
    }
}
