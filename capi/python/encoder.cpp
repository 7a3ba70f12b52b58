#include "encoder.hpp"

#include <bit>

#include "refusal.hpp"

namespace bxm_canon {
namespace {

// Objects of exactly the built-in types are written without running any Python code, and so without
// taking references. For any other object the open containers are pinned first.
class Encoder {
 public:
  Encoder(Call& call, const canon_options& options)
      : state_(call.state()),
        scratch_(call.scratch()),
        writer_(scratch_.writer()),
        stack_(scratch_.containers()),
        top_(stack_.bottom()),
        matcher_(options.without != nullptr ? scratch_.paths.matcher() : nullptr),
        default_(call[kDefault] == Py_None ? nullptr : call[kDefault]),
        form_flags_(options.flags & (kFormFlags | CANON_ROUND_INTS)) {
    if (default_ != nullptr && PyCallable_Check(default_) == 0) {
      raise(PyExc_TypeError, "default must be callable, not %s", Py_TYPE(default_)->tp_name);
    }
  }

  size_t write_document(PyObject* root) {
    canon_writer_reset(writer_);
    if (!write_scalar(root)) write_other(root, matcher_ != nullptr);
    while (top_ != stack_.bottom()) {
      if (top_->is_matching) {
        resume_matching(*top_);
      } else if (top_->is_map) {
        resume_map(*top_);
      } else {
        resume_array(*top_);
      }
    }
    scratch_.used_for(size_);
    return size_;
  }

  [[nodiscard]] bool left_nulls() const { return left_nulls_; }

 private:
  static constexpr size_t kChildSize = 8;
  static constexpr int kMostConversions = 64;

  // ---- The walk. Each resume function goes on until its container ends or another one opens.

  [[gnu::always_inline]] void resume_array(Container& array) {
    PyObject* const* const end = array.end;
    for (PyObject* const* next = array.next; next != end;) {
      PyObject* const item = *next++;
      if (write_scalar(item)) continue;
      array.next = next;
      return write_other(item, false);
    }
    close(canon_write_end_array);
  }

  [[gnu::always_inline]] void resume_map(Container& map) {
    PyObject* const* const end = map.end;
    for (PyObject* const* next = map.next; next != end;) {
      PyObject* const key = next[0];
      PyObject* const value = next[1];
      next += 2;
      if (value == nullptr) continue;
      if (!PyUnicode_CheckExact(key)) [[unlikely]] {
        map.next = next;
        write_key(text_of_other_key(key));
        if (!write_scalar(value)) write_other(value, false);
        return;
      }
      write_key(utf8_of(key));
      if (write_scalar(value)) continue;
      map.next = next;
      return write_other(value, false);
    }
    close(canon_write_end_map);
  }

  // Takes one child only.
  [[gnu::noinline]] void resume_matching(Container& open) {
    if (open.next == open.end) {
      return close(open.is_map ? canon_write_end_map : canon_write_end_array);
    }
    open.next += open.is_map ? 2 : 1;
    PyObject* const value = open.next[-1];
    canon_match match = CANON_MATCH_NONE;
    if (open.is_map) {
      if (value == nullptr) return;
      PyObject* const key = open.next[-2];
      const auto name = PyUnicode_CheckExact(key) ? utf8_of(key) : text_of_other_key(key);
      match = match_key(depth() - 1, name);
      if (match == CANON_MATCH_NAMED) return;
      write_key(name);
    } else {
      const size_t index = open.count - (open.end - open.next) - 1;
      must_fit(canon_matcher_index(matcher_, depth() - 1, index, open.count, &match));
      if (match == CANON_MATCH_NAMED) {
        left_nulls_ = true;
        return must(canon_write_null(writer_));
      }
    }
    if (!write_scalar(value)) write_other(value, match == CANON_MATCH_INSIDE);
  }

  canon_match match_key(size_t map_depth, std::string_view name) {
    canon_match match = CANON_MATCH_NONE;
    must_fit(canon_matcher_key(matcher_, map_depth, name.data(), name.size(), &match));
    return match;
  }

  [[nodiscard]] size_t depth() const { return top_ - stack_.bottom(); }

  // Opens the container after the top one, which has been given its children. `source` is the
  // caller's object that it stands for.
  [[gnu::always_inline]] void open(PyObject* source, bool is_map, bool is_matching) {
    // The writer would refuse a cycle too, but only after writing it hundreds of times. As in
    // Brent's method, each container is compared with the one at the last depth that is a power of
    // 2. While a path goes on inside, it may yet cut the cycle.
    if (source == top_->ancestor && !is_matching) [[unlikely]]
      refuse_value(CANON_TOO_DEEP, "the value contains itself");
    must(is_map ? canon_write_begin_map(writer_) : canon_write_begin_array(writer_));
    PyObject* const ancestor = ((depth() + 1) & depth()) == 0 ? source : top_->ancestor;
    ++top_;
    top_->ancestor = ancestor;
    top_->is_map = is_map;
    top_->is_matching = is_matching;
    size_ += (top_->end - top_->next) * kChildSize;
  }

  [[gnu::always_inline]] void close(canon_status (*write_end)(canon_writer*)) {
    must(write_end(writer_));
    if (!top_->copy.empty()) [[unlikely]]
      stack_.release(top_);
    --top_;
  }

  // ---- Built-in values

  // False, with nothing done, unless it is of exactly one of the common scalar types.
  [[gnu::always_inline]] bool write_scalar(PyObject* value) {
    const PyTypeObject* const type = Py_TYPE(value);
    if (type == &PyUnicode_Type) {
      write_string(value);
    } else if (type == &PyLong_Type) {
      write_int(value);
    } else if (type == &PyFloat_Type) {
      write_float(value);
    } else if (type == &PyBool_Type) {
      must(canon_write_bool(writer_, value == Py_True ? 1 : 0));
    } else if (value == Py_None) {
      must(canon_write_null(writer_));
    } else {
      return false;
    }
    return true;
  }

  [[gnu::always_inline]] void write_other(PyObject* value, bool is_matching) {
    if (PyDict_CheckExact(value)) {
      top_[1].read_dict(value);
      open(value, true, is_matching);
    } else if (PyList_CheckExact(value) || PyTuple_CheckExact(value)) {
      top_[1].read_sequence(value);
      open(value, false, is_matching);
    } else {
      write_object(value, is_matching);
    }
  }

  [[gnu::always_inline]] void write_string(PyObject* value) {
    const std::string_view text = utf8_of(value);
    must(canon_write_string(writer_, text.data(), text.size()));
  }

  [[gnu::always_inline]] void write_key(std::string_view name) {
    must(canon_write_key(writer_, name.data(), name.size()));
  }

  [[gnu::always_inline]] std::string_view utf8_of(PyObject* text) {
    const std::string_view content =
        PyUnicode_IS_COMPACT_ASCII(text) ? content_of_ascii(text) : converted(text);
    size_ += content.size();
    return content;
  }

  [[gnu::noinline]] std::string_view converted(PyObject* text) {
#if PY_VERSION_HEX < 0x030c0000
    if (PyUnicode_READY(text) != 0) throw Raised();
#endif
    return scratch_.utf8.convert(text);
  }

  [[gnu::always_inline]] void write_int(PyObject* value) {
#if PY_VERSION_HEX >= 0x030c0000
    if (const auto* const small = reinterpret_cast<PyLongObject*>(value);
        PyUnstable_Long_IsCompact(small) != 0) [[likely]] {
      return must(canon_write_int(writer_, PyUnstable_Long_CompactValue(small)));
    }
#endif
    int overflow = 0;
    const long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
    if (overflow != 0) [[unlikely]]
      return write_huge_int(value);
    must(canon_write_int(writer_, number));
  }

  [[gnu::always_inline]] void write_float(PyObject* value) {
    const double number = PyFloat_AS_DOUBLE(value);
    if (std::bit_cast<uint64_t>(number) == std::bit_cast<uint64_t>(-0.0) && form_flags_ != 0)
        [[unlikely]] {
      return write_by_the_forms_rules("-0.0");
    }
    must(canon_write_float(writer_, number));
  }

  [[gnu::cold]] void write_huge_int(PyObject* value) {
    if (form_flags_ == 0) refuse_int();
    // No form takes more than a double holds, and Python is slow to spell what is far larger.
    if (PyLong_AsDouble(value) == -1 && PyErr_Occurred() != nullptr) {
      PyErr_Clear();
      refuse_int();
    }
    write_by_the_forms_rules(content_of_ascii(own(PyLong_Type.tp_repr(value)).get()));
  }

  // For a number that Canon cannot hold, but that the form may have a meaning for.
  [[gnu::cold]] void write_by_the_forms_rules(std::string_view literal) {
    const canon_options options{form_flags_ | CANON_TO_BYTES, 1, nullptr};
    canon_bytes data{};
    const canon_status status =
        canon_convert(scratch_.context(), literal.data(), literal.size(), &options, &data, nullptr);
    if (status == CANON_TEXT_INT_RANGE) refuse_int();
    if (status == CANON_TEXT_JCS_INEXACT_INT) must(CANON_JCS_INEXACT_INT);
    must(status == CANON_TEXT_FORM_NUMBER ? CANON_FORM_NUMBER : status);
    canon_view number{};
    must(canon_view_of(data.data, data.size, &number, nullptr));
    must(canon_write_view(writer_, &number));
  }

  void write_bytes(std::string_view content) {
    size_ += content.size();
    must(canon_write_bytes(writer_, content.data(), content.size()));
  }

  // Writes the built-in value that an object is or, as an instance of a subclass, holds.
  void write_held(PyObject* object, PyObject* source, bool is_matching) {
    if (write_scalar(object)) return;
    if (is_dict(object)) {
      top_[1].read_dict(object);
      open(source, true, is_matching);
    } else if (PyList_Check(object) || PyTuple_Check(object)) {
      top_[1].read_sequence(object);
      open(source, false, is_matching);
    } else if (PyUnicode_Check(object)) {
      write_string(object);
    } else if (PyLong_Check(object)) {
      write_int(object);
    } else if (PyBytes_Check(object)) {
      write_bytes(content_of_bytes(object));
    } else if (PyByteArray_Check(object)) {
      const ObjectLock lock(object);
      write_bytes({PyByteArray_AS_STRING(object), static_cast<size_t>(Py_SIZE(object))});
    } else if (PyFloat_Check(object)) {
      write_float(object);
    } else {
      refuse_type(object, "its class is not what it was");
    }
  }

  // ---- Objects of other classes

  // Converts the object until it is a built-in value.
  [[gnu::noinline]] void write_object(PyObject* source, bool is_matching) {
    const Plan* plan = &plan_of(source);
    if (plan->is_as_held()) return write_held(source, source, is_matching);
    stack_.pin_up_to(top_);
    const Container* const outer = top_;
    Ref object = share(source);
    for (int i = 0; i < kMostConversions; ++i, plan = &plan_of(object.get())) {
      Ref replacement;
      if (plan->keys != nullptr) {
        if (read_members(object.get(), *plan, is_matching)) return open(source, true, is_matching);
      } else {
        replacement = converted_by(*plan, object.get());
        if (replacement == object) {
          write_held(object.get(), source, is_matching);
          // What is about to be released may be all that keeps the children alive.
          if (top_ != outer && top_->copy.empty()) top_->read_copy_of({top_->next, top_->end});
          return;
        }
      }
      object = replacement ? std::move(replacement) : mapped_by_default(object.get());
    }
    refuse_type(source, "converting it gives one object after another, and never a value");
  }

  const Plan& plan_of(PyObject* object) {
    const Plan* const known = scratch_.plans.find(Py_TYPE(object));
    if (known != nullptr) return *known;
    stack_.pin_up_to(top_);
    return *scratch_.plans.add(Py_TYPE(object), state_.plan_for.get());
  }

  // Null if Python raised.
  static Ref converted_by(const Plan& plan, PyObject* object) {
    const bool is_as_held = plan.is_as_held() || (plan.fields != nullptr &&
                                                  PyDict_Size(attributes_of(object).get()) == 0);
    return is_as_held ? share(object) : try_call(plan.convert, object);
  }

  static Ref attributes_of(PyObject* object) {
    return own(PyObject_GenericGetDict(object, nullptr));
  }

  // Gives the next container the entries of a dataclass or Mapping. False if Python raised.
  bool read_members(PyObject* object, const Plan& plan, bool is_matching) {
    Container& map = top_[1];
    if (plan.fields != nullptr) {
      map.read_copy_of_dict(attributes_of(object).get());
      if (std::ranges::equal(map.copy | std::views::stride(2), items_of(plan.fields))) return true;
      map.release_copy();
    }
    const Ref keys = try_call(plan.keys, object);
    if (!keys) return false;
    for (PyObject* const key : items_of(keys.get())) {
      if (is_matching && PyUnicode_CheckExact(key) &&
          match_key(depth(), utf8_of(key)) == CANON_MATCH_NAMED) {
        continue;
      }
      const Ref value = try_call(plan.get, object, key);
      if (!value) {
        map.release_copy();
        return false;
      }
      map.keep(key);
      map.keep(value.get());
    }
    map.read(map.copy);
    return true;
  }

  // Comes after a plan's function has raised.
  Ref mapped_by_default(PyObject* object) {
    if (PyErr_ExceptionMatches(state_.unmapped_type.get()) == 0) throw Raised();
    const Ref reason = take_exception();
    if (default_ == nullptr) refuse_type(object, "%S", reason.get());
    Ref replacement = try_call(default_, object);
    if (!replacement) {
      if (PyErr_ExceptionMatches(PyExc_TypeError) == 0) throw Raised();
      refuse_for_default(object, take_exception());
    }
    // A function that forgets to raise would make one value of all that it does not know.
    if (replacement.get() == Py_None) {
      refuse_type(object, "default returned None; to mean null, return bxm_canon.NULL");
    }
    if (replacement.get() == object) refuse_type(object, "default returned it unchanged");
    return replacement;
  }

  // Valid until the next string is read.
  [[gnu::noinline]] std::string_view text_of_other_key(PyObject* key) {
    if (PyUnicode_Check(key) && plan_of(key).is_as_held()) return utf8_of(key);
    stack_.pin_up_to(top_);
    Ref name = share(key);
    for (int i = 0; i < kMostConversions; ++i) {
      const Plan& plan = plan_of(name.get());
      if (plan.keys != nullptr) break;
      Ref replacement = converted_by(plan, name.get());
      const bool is_str = PyUnicode_Check(name.get());
      if (replacement == name) {
        if (!is_str) break;
        key_ = std::move(name);
        return utf8_of(key_.get());
      }
      // `default` sees only keys that are str, or {1: x} and {"1": x} could become one value.
      if (!replacement && !is_str && PyErr_ExceptionMatches(state_.unmapped_type.get()) != 0) {
        PyErr_Clear();
        break;
      }
      name = replacement ? std::move(replacement) : mapped_by_default(name.get());
    }
    raise(PyExc_TypeError, "a key must be str, not %s (at %s)", Py_TYPE(key)->tp_name,
          stop(CANON_WRONG_TYPE).path);
  }

  // ---- Refusals

  [[gnu::always_inline]] void must(canon_status status) {
    if (status != CANON_OK) [[unlikely]]
      refuse_value(status, nullptr);
  }

  // Fails the writer, if it has not failed by itself, to learn where it is.
  canon_explanation stop(canon_status status) {
    canon_explanation why{};
    if (canon_writer_fail(writer_, status) == CANON_OUT_OF_MEMORY) throw std::bad_alloc();
    must_fit(canon_writer_explain(writer_, &why));
    return why;
  }

  [[noreturn, gnu::cold]] void refuse_value(canon_status status, const char* cause) {
    const canon_explanation why = stop(status);
    if (status == CANON_INVALID_UTF8) {
      throw Refusal{CANON_TEXT_SURROGATE, "the string has a lone surrogate", why.path};
    }
    throw Refusal{
        .status = status,
        .cause = cause != nullptr ? cause : why.cause,
        .path = why.path,
        .hint = status == CANON_JCS_INEXACT_INT ? CANON_HINT_ROUND_INTS : CANON_HINT_NONE};
  }

  [[noreturn, gnu::cold]] void refuse_type(PyObject* object, const char* format, auto... details) {
    const Ref reason = own(enter_python([&] { return PyUnicode_FromFormat(format, details...); }));
    raise(PyExc_TypeError, "cannot encode a value of type %s: %U (at %s)", Py_TYPE(object)->tp_name,
          reason.get(), stop(CANON_WRONG_TYPE).path);
  }

  [[noreturn, gnu::cold]] void refuse_for_default(PyObject* object, Ref cause) {
    try {
      refuse_type(object, "default raised %R", cause.get());
    } catch (const Raised&) {
      const Ref error = take_exception();
      PyException_SetCause(error.get(), cause.release());
      PyErr_SetObject(PyExceptionInstance_Class(error.get()), error.get());
      throw;
    }
  }

  [[noreturn, gnu::cold]] void refuse_int() {
    raise(PyExc_OverflowError, "the integer does not fit in 64 signed bits (at %s)",
          stop(CANON_OUT_OF_RANGE).path);
  }

  const State& state_;
  Scratch& scratch_;
  canon_writer* const writer_;
  ContainerStack& stack_;
  Container* top_;
  canon_matcher* const matcher_;
  PyObject* const default_;
  const uint32_t form_flags_;
  Ref key_;  // the last that was converted
  size_t size_ = 0;
  bool left_nulls_ = false;
};

}  // namespace

size_t write_value(Call& call, canon_options& options) {
  Encoder encoder(call, options);
  const size_t size = encoder.write_document(call[kObj]);
  if (!encoder.left_nulls()) options.without = nullptr;
  return size;
}

}  // namespace bxm_canon
