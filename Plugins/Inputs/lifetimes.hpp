// Follows each handle and allocation through a trace.
#pragma once

#include "trace.hpp"

#include <map>
#include <string>

struct Lifetimes {
  /// Only successful calls count.
  explicit Lifetimes(const Trace &trace) {
    for (const Call &call : trace.calls) {
      if (!call.succeeded())
        continue;
      const std::string name = call.name;
      if (const std::size_t verb = name.find("Create"); verb != std::string::npos)
        create(name.substr(2, verb - 2), call);
      else if (name.find("zeMemAlloc") == 0)
        create("Memory", call);
      else if (name.find("Destroy") != std::string::npos || name.find("zeMemFree") == 0)
        destroy(call);
      else if (name.find("zeCommandListAppend") == 0)
        use(call);
    }
  }

  struct Tally {
    std::size_t created = 0, destroyed = 0, mostAlive = 0;
  };

  /// By kind: Context, CommandQueue, CommandList, EventPool, Event, Fence, Module, Kernel, Memory.
  std::map<std::string, Tally> tallies;
  std::vector<std::string> breaches;

private:
  struct Object {
    std::string kind;
    const Call *creation;
    bool alive = true;
  };

  void create(const std::string &kind, const Call &call) {
    use(call, call.owner);
    Tally &tally = tallies[kind];
    tally.mostAlive = std::max(tally.mostAlive, ++tally.created - tally.destroyed);
    objects[call.subject] = {kind, &call};
  }

  void destroy(const Call &call) {
    const auto found = objects.find(call.subject);
    // A vendor's extension functions make handles too, unseen by the tracing layer.
    if (found == objects.end())
      return;
    Object &object = found->second;
    if (!object.alive)
      return breaches.push_back(object.kind + " destroyed twice");
    object.alive = false;
    ++tallies[object.kind].destroyed;
    // Level Zero leaves it open whether a module may outlive its context.
    for (const auto &[handle, other] : objects)
      if (other.alive && other.creation->owner == call.subject && other.kind != "Module")
        return breaches.push_back(object.kind + " destroyed before its " + other.kind);
  }

  void use(const Call &call) {
    for (const void *handle : {call.subject, call.owner, call.signal})
      use(call, handle);
    for (const void *event : call.waits)
      use(call, event);
  }

  void use(const Call &call, const void *handle) {
    if (const auto found = objects.find(handle); found != objects.end() && !found->second.alive)
      breaches.push_back(std::string(call.name) + " uses a destroyed " + found->second.kind);
  }

  std::map<const void *, Object> objects;
};
