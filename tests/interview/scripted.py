"""An analyst that reads each message as the test says, so that the interview is tested apart from any model."""

from bpmn_studio.analyst.protocol import Reading
from bpmn_studio.process.edits import Confirm, Insert, SetStart
from bpmn_studio.process.flow import step_numbers
from bpmn_studio.process.fragments import Step
from tests.process.runs import id_of


class ScriptedAnalyst:
    name = "scripted"
    destination = None
    can_repair = False

    def __init__(self):
        self.readings = []
        self.requests = []

    def read(self, request):
        self.requests.append(request)
        reading = self.readings.pop(0)
        if isinstance(reading, Exception):
            raise reading
        return reading


def inserting(*labels, role="Sales", **place):
    return Insert(blocks=[Step(label=label, role=role) for label in labels], **place)


class Chat:
    def __init__(self, studio, analyst, language="en"):
        self.studio, self.analyst = studio, analyst
        self.id = studio.create(language)

    def say(self, text, intent="describe", **reading):
        self.analyst.readings.append(Reading(intent=intent, **reading))
        return self.studio.say(self.id, text)

    def add(self, *labels, **details):
        return self.say(" and ".join(labels), edits=[inserting(*labels, **details)])

    def complete(self):
        edits = [SetStart(label="Order arrives"), inserting("Pack", "Ship"), Confirm()]
        return self.say("When an order arrives Sales packs and ships it, and that is all.", edits=edits)

    def act(self, action):
        return self.studio.act(self.id, action)

    def choose(self, label):
        return self.studio.choose(self.id, self.view.question.options.index(label))

    def id_of(self, label):
        return id_of(self.view.artifact, label)

    @property
    def view(self):
        return self.studio.view(self.id)

    @property
    def steps(self):
        artifact = self.view.artifact
        names = {node.id: node.label for node in artifact.nodes}
        return [names[key] for key in step_numbers(artifact)]
