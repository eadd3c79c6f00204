package dev.lru.compatibility

import dev.lru.annotation.CacheTags
import dev.lru.annotation.EachKey
import dev.lru.annotation.EvictTags
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.cancel
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.reactor.awaitSingleOrNull
import kotlinx.coroutines.reactor.mono
import kotlinx.coroutines.withContext
import org.springframework.cache.annotation.Cacheable
import org.springframework.stereotype.Service
import reactor.core.publisher.Mono

@JvmInline
value class Author(val name: String)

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

    @Cacheable("quotes", key = "#id")
    open suspend fun words(id: Int, word: String): Flow<String> = flowOf(word, word)

    @Cacheable("quotes", key = "#id")
    open suspend fun author(id: Int, name: String): Author = Author(name)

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

    fun words(id: Int, word: String) = mono(Dispatchers.Unconfined) { quotes.words(id, word).toList() }

    fun author(id: Int, name: String) = mono(Dispatchers.Unconfined) { quotes.author(id, name).name }

    fun findWhenCancelled(id: Int, reached: Runnable) = mono(Dispatchers.Unconfined) {
        cancel()
        quotes.find(id, Mono.empty())
        reached.run()
    }

    fun shout(id: Int, load: Mono<String>) = mono(Dispatchers.Unconfined) {
        quotes.digest("shout $id") { quotes.find(id, load)!!.uppercase() }
    }

    /** Reads the quotes on another thread than its own. */
    fun digest(ids: List<Int>, text: String) = mono(Dispatchers.Unconfined) {
        quotes.digest(ids.toString()) { withContext(Dispatchers.Default) { quotes.findAll(ids, text).toString() } }
    }
}
