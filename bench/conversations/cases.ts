/**
 * Each turn is what the person does, then what should follow. `true` and `false` decide the proposal. An outcome is
 * written as `run`, `propose` or `ask` with the tool and its arguments, or as the code of a stop. `!` marks an
 * ungrounded value, and `*` stands for any text. Written and labelled by a model.
 */
export const CONVERSATIONS: Record<string, [said: string | boolean, expected: string][]> = {
  answer: [
    ["What's the weather?", 'ask get_forecast city'],
    ['Bergen', 'run get_forecast city=Bergen'],
    ['And in Paris?', 'run get_forecast city=Paris'],
    ['What about tomorrow?', 'run get_forecast city=Paris day=2030-03-05'],
  ],
  correction: [
    ['Set a timer for 18 minutes.', 'propose set_timer minutes=18'],
    ['No, make it 20', 'propose set_timer minutes=20'],
    [true, 'run set_timer minutes=20'],
    ['Thanks!', 'no_tool'],
  ],
  range: [
    ['Start a timer', 'ask set_timer minutes'],
    ['an hour and a half', 'propose set_timer minutes=90'],
    [false, 'denied'],
    ['Set a timer for 900 minutes', 'ask set_timer minutes'],
  ],
  subject: [
    ['Book a table', 'ask book_table restaurant,guests,time'],
    ["Actually, what's the weather in Rome?", 'run get_forecast city=Rome'],
    ['Where is my order?', 'ask track_order order'],
    ['never mind', 'denied'],
  ],
  pieces: [
    ['Book a table at Maaemo', 'ask book_table guests,time'],
    ['four of us', 'ask book_table time'],
    ['7:30 pm', 'propose book_table guests=4 restaurant=Maaemo time=19:30'],
    ['sorry, five people', 'propose book_table guests=5 restaurant=Maaemo time=19:30'],
  ],
  together: [
    ['I want to reserve a table for two', 'ask book_table restaurant,time'],
    ['At Noma, 8 pm', 'propose book_table guests=2 restaurant=Noma time=20:00'],
  ],
  several: [
    ['Add butter to my shopping list and set a timer for ten minutes', 'propose add_item item=butter'],
    [true, 'propose set_timer minutes=10'],
    [true, 'run add_item item=butter; set_timer minutes=10'],
    ["What's the weather in Oslo and in Madrid?", 'run get_forecast city=Oslo; get_forecast city=Madrid'],
  ],
  interrupted: [
    ['Start a timer, then add lemons to the list', 'ask set_timer minutes'],
    ['5', 'propose set_timer minutes=5'],
    [true, 'propose add_item item=lemons'],
  ],
  choices: [
    ['Take the bread off my list', 'propose remove_item id=4'],
    ['Remove the milk', 'ask remove_item id'],
    ['the oat one', 'propose remove_item id=1'],
    ['No, the coffee', 'propose remove_item id=5'],
    ['Remove the bananas from the list', 'ask remove_item id'],
  ],
  refusal: [
    ["Don't remove the eggs", 'no_tool'],
    ['How do I remove an item?', 'no_tool'],
    ['Who won the World Cup in 2018?', 'no_tool'],
  ],
  defaults: [
    ['Rotate this to the left', 'propose rotate_photo direction=left photo=p42'],
    ['Rotate the photo', 'ask rotate_photo direction'],
    ['right', 'propose rotate_photo direction=right photo=p42'],
  ],
  compose: [
    ['Send Amara a message saying "running late"', 'propose send_message body=running late to=Amara'],
    ['Write to Jonas and thank him for the flowers', 'propose send_message body=* to=Jonas'],
    ['Send a message to Li', 'ask send_message body'],
    ['The train is delayed', 'propose send_message body=The train is delayed to=Li'],
  ],
  result: [
    ['Where is order 88213?', 'run track_order order=88213'],
    ["What's the weather there?", 'propose get_forecast city=Tromsø!'],
    ['Track order 4471 and then check the weather there', 'propose get_forecast city=Tromsø!'],
  ],
};
