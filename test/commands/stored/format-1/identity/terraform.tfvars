people = {
  ana = { groups = ["dev","ops"] }
}
