locals {
  # These five are unknown until an apply.
  text     = timestamp()
  number   = length(timestamp())
  flag     = timestamp() == ""
  list     = split(",", timestamp())
  any      = jsondecode(timestamp())
  secret   = sensitive("hush")
  template = "Hi, $${name}"
  people   = [{ name = "ana", team = "dev", age = 31 }, { name = "bo", team = "ops", age = 4 }, { name = "cy", team = "dev", age = 58 }]
  members  = { dev = ["ana", "cy"], ops = ["bo", "ana"], none = [] }
}

variable "staff" {
  type = map(object({
    path   = optional(string, "/staff/")
    groups = optional(set(string), [])
    lead   = optional(string)
    limits = optional(object({ keys = optional(number, 2), mfa = optional(bool) }), {})
    extra  = optional(object({ note = optional(string, "none") }))
  }))
  default = {
    ana = { groups = ["ops", "dev", "ops"], lead = 7, limits = { mfa = "true" }, dropped = 1 }
    bo  = { path = null, limits = null, extra = {} }
    cy  = {}
  }
}

variable "rules" {
  type    = list(object({ ports = tuple([number, string]), tags = optional(map(string), { a = 1 }), data = optional(any) }))
  default = [{ ports = ["80", 443] }, { ports = [1, true], tags = {} }]
}

variable "loose" {
  type    = map(any)
  default = { a = { x = 1 }, b = { x = "two" } }
}

variable "ragged" {
  type    = list(any)
  default = [["a"], [], [1, 2]]
}

variable "mixed" {
  type    = map(object({ value = any }))
  default = { a = { value = 1 }, b = { value = "x" } }
}

variable "pairs" {
  type    = set(object({ name = string, rank = optional(number, 10) }))
  default = [{ name = "b" }, { name = "a", rank = 9 }, { name = "a" }, { name = "b", rank = 10 }]
}

variable "no_list" {
  type    = list(string)
  default = null
}

variable "no_map" {
  type    = map(string)
  default = null
}

variable "no_object" {
  type    = object({ a = optional(string, "x") })
  default = null
}

variable "empty" {
  type    = list(object({ a = optional(string) }))
  default = []
}

variable "tokens" {
  type      = map(string)
  sensitive = true
  default   = { ci = "t1", cd = "t2" }
}
