-- Runs a batch of requests at one instant of Redis's clock. The arithmetic is that of the Java
-- counters of the same names, in microseconds, and is explained there.
--
-- ARGV[1] holds a flag and then the requests: a verb and a number of steps, then each step. Each
-- step takes the next of KEYS, and gives one answer in the reply. Script.java has the other end.
-- Numbers travel and rest as 8-byte doubles, which are exact up to 2^53 and never become text.

local call, pack, unpack = redis.call, struct.pack, struct.unpack
local floor, ceil, min, format = math.floor, math.ceil, math.min, string.format

local CHARGE, PEEK, REFUND, RAISE, RESET, JOIN, LEAVE = 0, 1, 2, 3, 4, 5, 6
local NEVER = -1
local LONGEST_WAIT = 2305843009213694

local time = call('TIME')
local clock = time[1] * 1000000 + time[2]
local expiry_pad_ms = 1000
if ARGV[2] then -- Tests bring their own clock, which Redis's expiry does not follow.
  clock, expiry_pad_ms = tonumber(ARGV[2]), 600000
end

-- Some Redis versions turn a Lua number into exponent form, which integer arguments reject.
-- '%d' is much the faster, but has only 32 bits on some builds.
local function integer(number)
  return format(number < 2 ^ 31 and '%d' or '%.0f', number)
end

local function ttl_ms(ends)
  return integer(ceil((ends - clock) / 1000) + expiry_pad_ms)
end

-- Where every value is small, one command reads them all.
local values = {}
if ARGV[1]:byte(1) == 1 then
  local found = call('MGET', _G.unpack(KEYS))
  for i = 1, #KEYS do values[KEYS[i]] = found[i] end
end

local function read(key)
  if values[key] == nil then return call('GET', key) end
  return values[key]
end

-- Returns the quotient and remainder of a * b / c, even when the product is past 2^53.
local function multiply_divide(a, b, c)
  local product = a * b
  if product < 2 ^ 53 then
    local quotient = floor(product / c)
    return quotient, product - quotient * c
  end
  local b_quotient = floor(b / c)
  local b_remainder = b - b_quotient * c
  local quotient, remainder = 0, 0
  for bit = 52, 0, -1 do
    quotient, remainder = quotient * 2, remainder * 2
    if remainder >= c then quotient, remainder = quotient + 1, remainder - c end
    if a >= 2 ^ bit then
      a, quotient, remainder = a - 2 ^ bit, quotient + b_quotient, remainder + b_remainder
      if remainder >= c then quotient, remainder = quotient + 1, remainder - c end
    end
  end
  return quotient, remainder
end

-- Each algorithm loads a counter `c` as it stands now, with c.used and c.now set, and saves it.
-- Defining functions costs time on every call, so an algorithm is built only when a batch uses it.

local function sliding_window()
  -- The value is closed sub-windows of (time opened, running total), then a trailer. Only the
  -- trailer and the slots that matter are read or written, so a long log costs no more per call.
  local SLOT, SLOT_BYTES, TRAILER, TRAILER_START = '>dd', 16, '>ddddddI4I4I4', '-60'
  local WRAP, READ_AHEAD = 2 ^ 52, 32

  local function slot(c, index)
    local written = c.written and c.written[index]
    if written then return unpack(SLOT, written) end
    if not c.chunk or index < c.chunk_start or index >= c.chunk_start + READ_AHEAD then
      local offset = index * SLOT_BYTES
      c.chunk = call('GETRANGE', c.key, integer(offset), integer(offset + READ_AHEAD * SLOT_BYTES - 1))
      c.chunk_start = index
    end
    return unpack(SLOT, c.chunk, (index - c.chunk_start) * SLOT_BYTES + 1)
  end

  local function opened(c, index)
    return (slot(c, index))
  end

  -- The permits in the closed sub-windows up to and including this one.
  local function through(c, index)
    if index < c.head then return 0 end
    local _, running = slot(c, index)
    return (running - c.base) % WRAP
  end

  -- Every caller goes on to set all later slots, so the written ones are always one run.
  local function set(c, index, opened_at, permits_through)
    c.written = c.written or {}
    c.written[index] = pack(SLOT, opened_at, (c.base + permits_through) % WRAP)
    c.written_from = min(c.written_from or index, index)
  end

  local function first_above(c, field, bound)
    local low, high, stride = c.head, c.head, 1
    while high < c.tail and field(c, high) <= bound do
      low, high, stride = high + 1, high + stride, stride * 2
    end
    high = min(high, c.tail)
    while low < high do
      local middle = floor((low + high) / 2)
      if field(c, middle) <= bound then low = middle + 1 else high = middle end
    end
    return low
  end

  local function close_newest(c)
    set(c, c.tail, c.newest, c.used)
    c.tail, c.newest_count = c.tail + 1, 0
  end

  local function merge(c, slack)
    if slack > c.merged_up_to and slack > 1 then
      local last = c.head
      for index = c.head + 1, c.tail - 1 do
        local joins = through(c, index) - through(c, last - 1) <= slack
        if not joins then last = last + 1 end
        set(c, last, opened(c, joins and last or index), through(c, index))
      end
      c.tail = last + 1
    end
    c.merged_up_to = slack
  end

  return {
    load = function(key, limit)
      local trailer = call('GETRANGE', key, TRAILER_START, '-1')
      local used, oldest, newest, newest_count, base, merged_up_to, head, tail, slots = 0, 0, 0
      if trailer ~= '' then
        used, oldest, newest, newest_count, base, merged_up_to, head, tail, slots =
          unpack(TRAILER, trailer)
      end
      local edge = clock - limit.window
      if used == 0 or newest <= edge then
        return { key = key, now = clock, used = 0, newest_count = 0, base = 0, merged_up_to = 0,
          head = 0, tail = 0, slots = 0, fresh = true }
      end
      local c = { key = key, now = newest > clock and newest or clock, used = used, oldest = oldest,
        newest = newest, newest_count = newest_count, base = base, merged_up_to = merged_up_to,
        head = head, tail = tail, slots = slots, limit = false, renew = false }
      if oldest <= edge then
        local live = first_above(c, opened, edge)
        local expired = through(c, live - 1)
        c.head, c.used, c.base = live, used - expired, (base + expired) % WRAP
        c.oldest = live < tail and opened(c, live) or newest
      end
      return c
    end,

    add = function(c, limit, cost)
      if c.used == 0 then
        c.oldest, c.newest, c.renew = c.now, c.now, true
      elseif c.newest_count + cost > limit.slack and c.now ~= c.newest then
        close_newest(c)
        merge(c, limit.slack)
        -- The expiry is padded by a second, so it needs renewing only once in each.
        c.renew = c.renew or c.now - c.now % 1000000 > c.newest
        c.newest = c.now
      end
      c.newest_count, c.used = c.newest_count + cost, c.used + cost
      return c.newest
    end,

    wait = function(c, limit, target)
      local excess, opened_at = c.used - target, c.newest
      if excess == 1 then
        opened_at = c.oldest
      elseif excess <= c.used - c.newest_count then
        opened_at = opened(c, first_above(c, through, excess - 1))
      end
      return opened_at - c.now + limit.window
    end,

    refund = function(c, limit, cost, receipt)
      if c.used == 0 then return end
      close_newest(c)
      local index = first_above(c, opened, receipt) - 1
      if index >= c.head then
        local count = through(c, index) - through(c, index - 1)
        local taken = min(cost, count)
        local dropped = taken == count and 1 or 0
        c.tail, c.used, c.merged_up_to = c.tail - dropped, c.used - taken, 0
        for later = index, c.tail - 1 do
          set(c, later, opened(c, later + dropped), through(c, later + dropped) - taken)
        end
      end
      if c.used > 0 then
        c.oldest, c.newest = opened(c, c.head), opened(c, c.tail - 1)
        c.newest_count = c.used - through(c, c.tail - 2)
        c.tail = c.tail - 1
      end
    end,

    save = function(c, limit)
      local head, tail = c.head, c.tail
      local from = c.written_from or tail
      local written = ''
      if from >= tail then from = tail end
      if from + 1 == tail then
        written = c.written[from]
      elseif from < tail then
        written = table.concat(c.written, '', from, tail - 1)
      end
      if c.fresh or c.slots > 2 * (tail - head) + 4 then
        -- Most slots are dead, so start the value afresh.
        local kept = ''
        if from > head then
          kept = call('GETRANGE', c.key, integer(head * SLOT_BYTES), integer(from * SLOT_BYTES - 1))
        end
        local trailer = pack(TRAILER, c.used, c.oldest, c.newest, c.newest_count, c.base,
          c.merged_up_to, 0, tail - head, tail - head)
        call('SET', c.key, kept .. written .. trailer, 'PX', ttl_ms(c.newest + limit.window))
        return
      end
      local slots = tail > c.slots and tail or c.slots
      local trailer = pack(TRAILER, c.used, c.oldest, c.newest, c.newest_count, c.base,
        c.merged_up_to, head, tail, slots)
      if tail == slots then
        call('SETRANGE', c.key, integer(from * SLOT_BYTES), written .. trailer)
      else
        call('SETRANGE', c.key, integer(from * SLOT_BYTES), written)
        call('SETRANGE', c.key, integer(slots * SLOT_BYTES), trailer)
      end
      if c.renew then call('PEXPIRE', c.key, ttl_ms(c.newest + limit.window)) end
    end,
  }
end

local function weighted_window()
  local function estimate(c, limit)
    local weighted, remainder = multiply_divide(c.previous, c.start - c.now + limit.window, limit.window)
    c.used = c.current + weighted + (remainder > 0 and 1 or 0)
  end

  return {
    load = function(key, limit)
      local value = read(key)
      local start, current, previous = 0, 0, 0
      if value then start, current, previous = unpack('>ddd', value) end
      if not value or clock - start >= limit.window then
        previous = clock - start < 2 * limit.window and current or 0
        start, current = clock - math.fmod(clock, limit.window), 0
      end
      local c = { key = key, now = math.max(clock, start), start = start, current = current,
        previous = previous }
      estimate(c, limit)
      return c
    end,

    add = function(c, limit, cost)
      c.current, c.used = c.current + cost, c.used + cost
      return c.start
    end,

    wait = function(c, limit, target)
      local left = c.start - c.now + limit.window
      if c.current <= target then
        return left - multiply_divide(target - c.current, limit.window, c.previous)
      end
      return left + limit.window - multiply_divide(target, limit.window, c.current)
    end,

    refund = function(c, limit, cost, receipt)
      if receipt == c.start then
        c.current = c.current - min(cost, c.current)
      elseif receipt == c.start - limit.window then
        c.previous = c.previous - min(cost, c.previous)
      end
      estimate(c, limit)
    end,

    save = function(c, limit)
      call('SET', c.key, pack('>ddd', c.start, c.current, c.previous),
        'PX', ttl_ms(c.start + 2 * limit.window))
    end,
  }
end

local function fixed_window()
  return {
    load = function(key, limit)
      local value = read(key)
      local start, used = 0, 0
      if value then start, used = unpack('>dd', value) end
      if not value or clock - start >= limit.window then
        start, used = clock - math.fmod(clock, limit.window), 0
      end
      return { key = key, now = math.max(clock, start), start = start, used = used }
    end,

    add = function(c, limit, cost)
      c.used = c.used + cost
      return c.start
    end,

    wait = function(c, limit, target)
      return c.start - c.now + limit.window
    end,

    refund = function(c, limit, cost, receipt)
      if receipt == c.start then c.used = c.used - min(cost, c.used) end
    end,

    save = function(c, limit)
      call('SET', c.key, pack('>dd', c.start, c.used), 'PX', ttl_ms(c.start + limit.window))
    end,
  }
end

local function bucket()
  local function lower(c, permits)
    if permits < c.used then c.used = c.used - permits else c.used, c.drained = 0, 0 end
  end

  local function wait(c, limit, target)
    local whole, remainder = multiply_divide(c.used - target, limit.window, limit.permits)
    return min(whole + ceil((remainder - c.drained) / limit.permits), LONGEST_WAIT)
  end

  return {
    load = function(key, limit)
      local value = read(key)
      local c = { key = key, now = clock, used = 0, drained = 0, filled_since = 0 }
      if value then
        c.used, c.drained, c.now, c.filled_since = unpack('>dddd', value)
      end
      if clock > c.now then
        local whole, remainder = multiply_divide(clock - c.now, limit.permits, limit.window)
        c.now, c.drained = clock, c.drained + remainder
        if c.drained >= limit.window then whole, c.drained = whole + 1, c.drained - limit.window end
        lower(c, whole)
      end
      return c
    end,

    add = function(c, limit, cost)
      if c.used == 0 then c.filled_since = c.now end
      c.used = c.used + cost
      return c.now
    end,

    wait = wait,

    refund = function(c, limit, cost, receipt)
      local passed = multiply_divide(math.max(0, c.now - receipt), limit.permits, limit.window)
      if receipt >= c.filled_since and passed < limit.capacity then lower(c, cost) end
    end,

    save = function(c, limit)
      call('SET', c.key, pack('>dddd', c.used, c.drained, c.now, c.filled_since),
        'PX', ttl_ms(c.now + wait(c, limit, 0)))
    end,
  }
end

-- Nodes are members of a sorted set, scored by when they lapse.
local function heartbeat(verb, key, node, lifetime)
  if verb == LEAVE then return call('ZREM', key, integer(node)), 0 end
  -- Adding comes first: it is the write that fails when Redis is full or read-only.
  local added = call('ZADD', key, integer(clock + lifetime), integer(node))
  call('ZREMRANGEBYSCORE', key, '-inf', integer(clock))
  call('ZREMRANGEBYSCORE', key, integer(clock + 2 * lifetime), '+inf') -- The clock stepped back.
  call('PEXPIRE', key, ttl_ms(clock + lifetime))
  return added, call('ZCARD', key)
end

local builders, algorithms = { sliding_window, weighted_window, fixed_window, bucket }, {}
local limits, counters, changed, reply = {}, {}, {}, {}
local input, position, done = ARGV[1], 2, 0

-- A batch has few different limits, so each is unpacked once.
local function read_limit(packed)
  local kind, permits, window, capacity, slack = unpack('>Bdddd', packed)
  algorithms[kind] = algorithms[kind] or builders[kind]()
  limits[packed] = { algorithm = algorithms[kind], permits = permits, window = window,
    capacity = capacity, slack = slack }
  return limits[packed]
end

local function mark_changed(c, limit)
  if not c.limit then changed[#changed + 1] = c end
  c.limit = limit
end

-- The steps of the request in hand.
local step_limit, step_cost, step_fits, step_report_receipt = {}, {}, {}, {}

while position <= #input do
  local verb, count
  verb, count, position = unpack('>BH', input, position)

  local all_fit = true
  for i = 1, count do
    local key, packed, cost, extra = KEYS[done + i]
    packed, cost, extra, position = unpack('>c33dd', input, position)
    local limit = limits[packed] or read_limit(packed)

    if verb >= JOIN then
      local added, nodes = heartbeat(verb, key, extra, limit.window)
      reply[done + i] = pack('>Bdddd', added, nodes, 0, 0, 0)
    else
      local algorithm, c, report_receipt = limit.algorithm, counters[key], 0
      if verb == RESET then
        call('DEL', key)
        values[key] = false
        if c then c.used = 0 end
        c = nil
      end
      if not c then
        c = algorithm.load(key, limit)
        counters[key] = c
      end
      if verb == REFUND then
        algorithm.refund(c, limit, cost, extra)
        cost = 0
        mark_changed(c, limit)
      elseif verb ~= RESET then
        -- Permits that a node has already let through are recorded even past the limit.
        if extra > 0 then report_receipt = algorithm.add(c, limit, extra) end
        if verb == RAISE and cost > c.used then algorithm.add(c, limit, cost - c.used) end
        if verb == RAISE then cost = 0 end
        if verb == RAISE or extra > 0 then mark_changed(c, limit) end
      end
      local fits = cost <= limit.capacity - c.used
      step_limit[i], step_cost[i], step_fits[i], step_report_receipt[i] = limit, cost, fits, report_receipt
      all_fit = all_fit and fits
    end
  end

  for i = 1, verb < JOIN and count or 0 do
    local c, limit, cost, fits = counters[KEYS[done + i]], step_limit[i], step_cost[i], step_fits[i]
    local receipt = 0
    if verb == CHARGE and all_fit then
      receipt = limit.algorithm.add(c, limit, cost)
      mark_changed(c, limit)
    end
    local target = fits and c.used - 1 or limit.capacity - cost
    local wait = target >= 0 and limit.algorithm.wait(c, limit, target) or fits and 0 or NEVER
    reply[done + i] = pack('>Bdddd', fits and 1 or 0, c.used, wait, receipt, step_report_receipt[i])
  end
  done = done + count
end

-- A key is written once, however often the batch charged it. A refusal writes nothing.
for i = 1, #changed do
  local c = changed[i]
  if c.used > 0 then c.limit.algorithm.save(c, c.limit) else call('DEL', c.key) end
end
return table.concat(reply)
