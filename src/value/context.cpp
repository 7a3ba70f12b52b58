#include <canon/context.hpp>

#include "value/piece_hash.hpp"
#include "value/sha256.hpp"
#include "value/view_access.hpp"
#include "value/workspace.hpp"

namespace canon::inline CANON_ABI {

using namespace detail;

namespace {

using WorkspacePointer = std::unique_ptr<Workspace>;

bool are_valid(const Options& options) {
  return options.form <= Form::tuf &&
         (options.form == Form::canon || options.layout == Layout::normal);
}

CANON_INLINE Workspace& begin_job(WorkspacePointer& workspace, const void* input) {
  if (!workspace) [[unlikely]]
    workspace = std::make_unique_for_overwrite<Workspace>();
  workspace->begin();
  workspace->protect(input);
  return *workspace;
}

// Runs `job(workspace)`.
template <class Job>
CANON_INLINE auto run(WorkspacePointer& workspace, const void* input, const Options& options,
                      const Job& job) noexcept {
  return guarded([&]() -> std::invoke_result_t<Job, Workspace&> {
    if (!are_valid(options)) return Error{Status::bad_argument};
    return job(begin_job(workspace, input));
  });
}

// The same, once the text is parsed.
template <class Job>
CANON_INLINE auto run_on_text(WorkspacePointer& workspace, std::string_view text,
                              const Options& options, const Job& job) noexcept {
  return run(workspace, text.data(), options,
             [&](Workspace& work) -> std::invoke_result_t<Job, Workspace&> {
               const Error error = work.parse(text, options);
               if (error.status != Status::ok) return error;
               return job(work);
             });
}

CANON_INLINE Lookup lend(Workspace& work, const Result<Bytes>& document) {
  if (!document) return document.error();
  return {ViewAccess::document(*document), work.lend(document->data())};
}

CANON_INLINE Context::Text lend(Workspace& work, const Printed& text) {
  if (!text) return text.error();
  return {text, work.lend(text->data())};
}

// What is hashed.
Bytes message_of_document(Workspace& work, const Options& options) {
  return options.form == Form::canon ? work.document() : as_bytes(work.print_document(options));
}
Result<Bytes> message_of(Workspace& work, Bytes bytes, const Options& options) {
  if (options.form == Form::canon) return work.read(bytes, Input::unchecked, options);
  return work.print(bytes, Input::unchecked, options).transform(as_bytes);
}

// `enqueue(workspace, input)` adds the input's message to the queue, or says why it has none.
template <class Text, class Enqueue>
Batch hash_all(WorkspacePointer& workspace, std::span<const Text> inputs, std::span<Digest> digests,
               const Options& options, Enqueue enqueue) noexcept {
  if (digests.size() < inputs.size()) return {0, {Status::bad_argument}};
  std::size_t done = 0;
  const Result<void> outcome =
      run(workspace, nullptr, options, [&](Workspace& work) -> Result<void> {
        for (const Text& input : inputs) work.protect(input.data());
        work.queue().start(digests.data());
        for (; done < inputs.size(); ++done) {
          if (const Error error = enqueue(work, inputs[done]); error.status != Status::ok)
            return error;
        }
        return {};
      });
  if (done > 0) workspace->queue().flush();
  return {done, outcome.error()};
}

}  // namespace

Context::Context() noexcept = default;
Context::Context(Context&& other) noexcept = default;
Context& Context::operator=(Context&& other) noexcept = default;
Context::~Context() = default;

void Context::trim() noexcept { workspace_.reset(); }

Lookup Context::from_text(std::string_view text, const Options& options) & noexcept {
  return run_on_text(workspace_, text, options,
                     [](Workspace& work) { return lend(work, work.document()); });
}

Lookup Context::from_bytes(Bytes bytes, const Options& options) & noexcept {
  return run(workspace_, bytes.data(), options,
             [&](Workspace& work) { return lend(work, work.copy(bytes, options)); });
}

Context::Text Context::to_text(Bytes bytes, const Options& options) & noexcept {
  return run(workspace_, bytes.data(), options, [&](Workspace& work) {
    return lend(work, work.print(bytes, Input::unchecked, options));
  });
}

Context::Text Context::format_text(std::string_view text, const Options& options) & noexcept {
  return run_on_text(workspace_, text, options, [&](Workspace& work) {
    return lend(work, Printed(work.print_document(options)));
  });
}

Result<Digest> Context::hash_text(std::string_view text, const Options& options) noexcept {
  if constexpr (kHasThreads) {
    if (options.threads > 1 && is_worth_threads(text, options)) {
      return run(workspace_, text.data(), options, [&](Workspace& work) {
        return hash_in_pieces(TextSource(text), options, work.piece_memory());
      });
    }
  }
  return run_on_text(workspace_, text, options, [&](Workspace& work) -> Result<Digest> {
    if (options.form == Form::canon) return work.document_hash();
    return Sha256().add(message_of_document(work, options)).finish();
  });
}

Result<Digest> Context::hash(Bytes bytes, const Options& options) noexcept {
  return run(workspace_, bytes.data(), options, [&](Workspace& work) {
    return message_of(work, bytes, options).transform([](Bytes message) {
      return Sha256().add(message).finish();
    });
  });
}

Result<void> Context::check_form(std::string_view text, const Options& options) noexcept {
  return run(workspace_, text.data(), options, [&](Workspace& work) -> Result<void> {
    const Error error = work.parse(text, options, options.form == Form::tuf);
    if (error.status != Status::ok) return error;
    const std::string_view canonical = work.print_document(options);
    if (canonical == text) return {};
    const auto differs = std::ranges::mismatch(text, canonical).in1;
    return Error{Status::text_not_in_form, static_cast<std::size_t>(differs - text.begin())};
  });
}

Batch Context::hash_texts(std::span<const std::string_view> texts, std::span<Digest> digests,
                          const Options& options) noexcept {
  return hash_all(workspace_, texts, digests, options, [&](Workspace& work, std::string_view text) {
    const Error error = work.parse(text, options);
    if (error.status == Status::ok) work.queue().add(message_of_document(work, options));
    return error;
  });
}

Batch Context::hash_each(std::span<const Bytes> documents, std::span<Digest> digests,
                         const Options& options) noexcept {
  return hash_all(workspace_, documents, digests, options, [&](Workspace& work, Bytes bytes) {
    const Result<Bytes> message = message_of(work, bytes, options);
    if (message && message->data() == bytes.data()) {
      work.queue().add_in_place(bytes);
    } else if (message) {
      work.queue().add(*message);
    }
    return message.error();
  });
}

Result<void> Context::print(View value, const Options& options,
                            const std::function<void(std::string_view)>& sink) {
  if (!are_valid(options)) return Error{Status::bad_argument};
  bool in_sink = false;
  const TextSink tracked = [&](std::string_view piece) {
    in_sink = true;
    sink(piece);
    in_sink = false;
  };
  try {
    Workspace& work = begin_job(workspace_, begin_of(value));
    const Printed end = work.print(value.bytes(), Input::checked, options, &tracked);
    if (!end)
      return Error{
          end.error().status,
          end.error().offset + (end.error().status == Status::bad_path ? 0 : value.offset())};
    tracked(*end);
    return {};
  } catch (const std::bad_alloc&) {
    if (in_sink) throw;
    return Error{Status::out_of_memory};
  }
}

Borrowed<std::span<const View>> Context::select(View value, const Paths& paths) & noexcept {
  return run(workspace_, begin_of(value), {}, [&](Workspace& work) {
    return work.select(value.bytes(), value.offset(), Input::checked, paths);
  });
}

Borrowed<std::span<const View>> Context::select(Bytes bytes, const Paths& paths) & noexcept {
  return run(workspace_, bytes.data(), {},
             [&](Workspace& work) { return work.select(bytes, 0, Input::unchecked, paths); });
}

Lookup Context::without(View value, const Paths& paths) & noexcept {
  return run(workspace_, begin_of(value), {}, [&](Workspace& work) {
    return lend(work, work.without(value.bytes(), Input::checked, paths));
  });
}

Lookup Context::without(Bytes bytes, const Paths& paths) & noexcept {
  return run(workspace_, bytes.data(), {}, [&](Workspace& work) {
    return lend(work, work.without(bytes, Input::unchecked, paths));
  });
}

}  // namespace canon::inline CANON_ABI
